// The Open file and How it was read dialogs, and dropping files on the page.
"use strict";
{
  const R = (window.Reseed ??= {});
  const MOST_ORIGINS = 40;
  const SHOWS_ANY_DATA = ["", "compare"]; // the pages that need not be left to see a new file
  let running, followed, lost;

  const megabytes = (bytes) => R.count(Math.round(bytes / 1e6));
  const aboutData = (data) => R.ask("reading", null, data ? { data } : {});

  // An origin is {source, options}: how a data set was made. Only the browser that sent a file knows its source.
  const originOf = (about) => R.recall("origins", []).find(({ data }) => data === about.data) ?? about.origin;

  function keep(about, origin) {
    const others = R.recall("origins", []).filter(({ data }) => data !== about.data);
    R.remember("origins", [{ ...origin, data: about.data }, ...others].slice(0, MOST_ORIGINS));
    // A correction takes the place of the earlier reading in the menu.
    const earlier = others
      .filter(({ source }) => [origin.source, origin.beside].includes(source))
      .map(({ data }) => data);
    R.remember(
      "recent",
      R.recall("recent", []).filter(({ value }) => !earlier.includes(value)),
    );
    R.listData(about.data, about.title);
  }

  function showOnly(id) {
    for (const dialog of document.querySelectorAll("dialog[open]")) if (dialog.id !== id) dialog.close();
    if (!R.byId(id).open) R.byId(id).showModal();
  }

  /** Run `steps` under a progress bar in a dialog. Gives their result, {refusal}, or null if cancelled. */
  async function withProgress(dialog, steps) {
    running?.abort();
    const stop = (running = new AbortController());
    const [text, bar] = [
      R.el("span", { role: "status" }),
      R.el("progress", { max: 1, "aria-label": "Progress" }),
    ];
    const cancel = R.el("button", { onclick: () => stop.abort() }, "Cancel");
    const row = R.el("div.progress", null, text, bar, cancel);
    const report = (words, done, total) => {
      text.textContent = words;
      if (done < total) bar.value = done / total;
      else bar.removeAttribute("value");
    };
    R.fill(R.byId(`${dialog}-work`), row);
    cancel.focus();
    const result = await steps(stop.signal, report).catch((error) => ({ refusal: error.message }));
    row.remove();
    return stop.signal.aborted ? null : result;
  }

  async function readStep(origin, signal, report) {
    const onProgress = (done, total) =>
      report(`Reading ${R.shorten(origin.title ?? "the file", 40)}…`, done, total);
    onProgress();
    const result = await R.readSource(origin, { signal, onProgress });
    return result.data ? { about: await aboutData(result.data) } : result;
  }

  async function openFiles(files, beside) {
    const dialog = beside ? "reading" : "open";
    if (beside) showOnly(dialog);
    else showChooser();
    const title = files.length === 1 ? files[0].name : R.plural(files.length, "file");
    const origin = {
      title,
      options: beside?.options ?? {},
      beside: beside?.source,
      alone: !beside && files.length === 1,
    };
    const result = await withProgress(dialog, async (signal, report) => {
      const onProgress = (done, total) =>
        report(`Uploading: ${megabytes(done)} of ${megabytes(total)} MB`, done, total);
      report("Uploading…");
      origin.source = await R.upload(files, { beside: origin.beside, signal, onProgress });
      return readStep(origin, signal, report);
    });
    if (!result && origin.source) R.ask(`uploads/${origin.source}/discard`, {}).catch(() => {});
    finish(dialog, origin, result);
  }

  async function read(dialog, origin) {
    finish(dialog, origin, await withProgress(dialog, (signal, report) => readStep(origin, signal, report)));
  }

  function finish(dialog, origin, result) {
    if (!result) return;
    if (result.refusal) return showRefusal(dialog, origin, result);
    const { about } = result;
    keep(about, origin);
    // The link of data that the server had lost works again, with all its settings.
    if (about.data === lost && about.data === followed) return location.reload();
    const page = location.pathname.slice(R.root.length).split("/")[0];
    if (!SHOWS_ANY_DATA.includes(page) && !(page === "words" && about.labelled)) {
      R.remember("advise", about.advised && about.data);
      return location.assign(R.root + R.view.encode({ data: about.data }));
    }
    if (R.view.get().data !== about.data) R.view.open(about.data);
    showCount(about);
    if (dialog === "reading" || about.advised) return showReading(about, dialog === "reading");
    R.byId("open").close();
    R.toast(
      `Opened ${R.shorten(about.title, 60)}: ${R.plural(about.shape[0], "row")} of ${R.plural(about.shape[1], "number")}.`,
    );
  }

  function showRefusal(dialog, origin, result) {
    const again = (options) => read(dialog, { ...origin, options });
    const asking = result.choices?.length > 0;
    const heading = asking
      ? `A choice is needed for ${origin.title ?? "the file"}`
      : `Could not open ${origin.title ?? "the file"}`;
    const choices = R.refusalChoices(result, (change) => again(R.withOptions(origin.options, change)));
    const notice = R.el(
      "div.notice",
      { role: "alert", tabindex: -1 },
      R.el("b", null, heading),
      R.el("p", null, result.refusal),
      choices,
    );
    const fields = result.fields?.map((field) => ({
      ...field,
      value: origin.options[field.name] ?? field.value,
    }));
    const form = dialog === "open" && fields && R.correctionsForm(fields, origin.options, again);
    const retry =
      !fields &&
      origin.source &&
      R.el("div.offers", null, R.el("button", { onclick: () => again(origin.options) }, "Try again"));
    if (retry && dialog === "open") notice.append(retry);
    R.fill(
      R.byId(`${dialog}-work`),
      notice,
      form && R.el("details", null, R.el("summary", null, "Say how to read it"), form),
    );
    notice.focus();
  }

  function showChooser() {
    R.fill(R.byId("open-work"));
    showOnly("open");
    R.byId("open-choose").focus();
  }

  function showReading(about, reread = false) {
    const origin = originOf(about);
    const again = (options) => read("reading", { ...origin, options });
    const standardize = () => again({ ...origin.options, standardize: true });
    const addLabels = () => R.chooseFiles({}, (files) => openFiles(files, origin));
    const advice =
      about.advised &&
      origin &&
      R.el("div.notice", null, [
        R.el("b", null, "The columns have very different scales"),
        R.el("p", null, "The largest will decide the map. Standardising gives each the same weight."),
        R.el(
          "div.offers",
          null,
          R.el("button.primary", { onclick: standardize }, "Standardise and map again"),
        ),
      ]);
    const warnings = about.warnings.filter((warning) => !(advice && warning.includes("standardize option")));
    R.fill(R.byId("reading-work"));
    const found = R.el("section", null, [
      R.el(
        "dl.facts",
        null,
        about.facts.map(([heading, text]) => [R.el("dt", null, heading), R.el("dd", null, text)]),
      ),
      warnings.length > 0 &&
        R.el(
          "ul.warnings",
          { "aria-label": "Warnings" },
          warnings.map((text) => R.el("li", null, text)),
        ),
      origin?.alone &&
        R.el("div.offers.needs-uploads", null, R.el("button", { onclick: addLabels }, "Add a labels file…")),
    ]);
    const form = origin ? R.correctionsForm(about.fields, origin.options, again) : flags(about.fields);
    R.fill(R.byId("reading-facts"), [
      reread && R.el("p.done", { role: "status" }, "✓ Read again. The page behind shows the result."),
      advice,
      found,
      about.fields.length > 0 && R.el("section.correcting", null, R.el("h3", null, "Correct a guess"), form),
    ]);
    showOnly("reading");
    R.byId("reading").scrollTop = 0;
    (
      R.byId("reading").querySelector(".notice button") ?? R.byId("reading").querySelector("[data-closes]")
    ).focus();
  }

  function flags(fields) {
    return [
      R.el(
        "p.muted",
        null,
        `This browser did not send the file, so it cannot have it read again. ${R.uploads ? "Drop the file on this page, or start" : "Start"} reseed with:`,
      ),
      R.el(
        "dl.facts",
        null,
        fields.map(({ flag, help }) => [R.el("dt", null, R.el("code", null, flag)), R.el("dd", null, help)]),
      ),
    ];
  }

  async function showCurrent() {
    const { data } = R.view.get();
    try {
      showReading(await aboutData(data));
    } catch (error) {
      const origin = originOf({ data });
      if (!R.uploads) return R.toast(error.message);
      lost = data;
      showChooser();
      if (origin && error.status === 410) read("open", origin);
      else showRefusal("open", { title: "this data set" }, { refusal: error.message });
    }
  }

  function showCount(about) {
    const count = about?.warnings.length;
    R.fill(
      R.byId("reading-count"),
      count > 0 && [`${count}`, R.el("span.unseen", null, count === 1 ? " warning" : " warnings")],
    );
  }

  async function follow({ data = "" }) {
    if (data === followed) return;
    followed = data;
    const about = await aboutData(data).catch(() => null);
    if (data !== followed) return;
    lost = about ? null : data;
    showCount(about);
    if (about && R.recall("advise") === about.data) {
      R.remember("advise", null);
      showReading(about);
    }
  }

  function watchDrops() {
    let depth = 0;
    const listen = (type, act) =>
      addEventListener(type, (event) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        act(event);
        event.preventDefault();
        document.documentElement.classList.toggle("dropping", depth > 0 && R.uploads);
      });
    listen("dragover", () => {});
    listen("dragenter", () => depth++);
    listen("dragleave", () => (depth = Math.max(0, depth - 1)));
    listen("drop", ({ dataTransfer }) => {
      depth = 0;
      if (!R.uploads) return R.toast("This server takes no uploads.");
      R.droppedFiles(dataTransfer).then(openFiles, () =>
        R.toast("The browser could not read what was dropped."),
      );
    });
  }

  (window.dash_clientside ??= {}).opening = {
    start() {
      const clicks = {
        "open-file": showChooser,
        "show-reading": showCurrent,
        "open-choose": () => R.chooseFiles({ multiple: "" }, openFiles),
        "open-folder": () => R.chooseFiles({ webkitdirectory: "" }, openFiles),
      };
      for (const [id, act] of Object.entries(clicks)) R.byId(id).addEventListener("click", act);
      for (const dialog of ["open", "reading"].map(R.byId)) {
        dialog.addEventListener(
          "close",
          () => !dialog.open && dialog.querySelector(".progress") && running.abort(),
        );
      }
      watchDrops();
      R.view.watch(follow);
    },
  };
}
