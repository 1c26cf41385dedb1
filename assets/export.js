// The Export dialog: it offers what is ready, and saves the files that the server makes.
"use strict";
{
  const R = (window.Reseed ??= {});
  const LOOK_AGAIN = 300; // milliseconds; the sweep goes on behind the dialog
  let busy = false;

  /** The maps that the page shows: {name, stage, selection, color}. */
  function candidates() {
    const C = R.compare;
    if (!C?.page) return [{ stage: R.stage, ...R.stage?.state }];
    return C.page.cards.map(({ name, stage, study, color, isTwin }) => {
      const chosen = study && C.chosen(study.info.n);
      const selection = chosen && (chosen.picked === "twin") === isTwin ? chosen.rows : null;
      return { name, stage, selection, color };
    });
  }

  /** The chosen map as the server needs it, and what is still lacking for each kind of export. */
  function subject() {
    const { stage, selection, color } = candidates()[R.byId("export-map")?.selectedIndex ?? 0] ?? {};
    const study = stage?.study;
    if (!study) return { lacks: () => "There is no map yet." };
    const { key } = stage;
    const rows = selection?.at(-1) < study.info.n ? selection : null;
    const lacks = (need) => {
      if (!study.maps.has(key)) return "This map is not finished.";
      if (need === "selection" && !rows) return "Click a cluster or lasso some points first.";
      if (need !== "sweep" || study.verdicts.get(key)?.final) return "";
      return study.paused || study.error
        ? "The sweep has stopped. Let it finish to get final verdicts."
        : "Ready when the sweep has finished.";
    };
    const origin = stage.pickedElsewhere(R.view.get().origin);
    return {
      study,
      key,
      rows,
      origin: origin && R.runKey(origin),
      color: typeof color === "string" ? color : null,
      lacks,
    };
  }

  function show() {
    const { study, rows, lacks } = subject();
    const selected = rows ? `, ${R.count(rows.length)} selected` : "";
    const about = study ? `${study.info.title}: ${R.plural(study.info.n, "point")}${selected}` : "";
    R.byId("export-about").textContent = about;
    for (const line of document.querySelectorAll("#export .export")) {
      const lacking = lacks(line.dataset.needs);
      line.querySelector(".lacking").textContent = lacking;
      for (const button of line.querySelectorAll("button")) button.disabled = Boolean(lacking);
    }
  }

  function say(text, failed = false) {
    R.byId("export-status").textContent = text;
    R.byId("export-status").classList.toggle("error", failed);
    if (text && !R.byId("export").open) R.toast(text);
  }

  async function fetchFile(file, { study, key, rows, origin, color }) {
    const url = `${R.root}_reseed/study/${study.info.id}/export/${file}?${new URLSearchParams({ run: key })}`;
    const options = {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ rows, origin, color }),
    };
    for (;;) {
      const response = await fetch(url, options).catch(() => {
        throw new Error("The Reseed server is not answering. Is it still running?");
      });
      if (response.ok) return response;
      const { error = `The server failed (${response.status}).` } = await response.json().catch(() => ({}));
      if (response.status === 410) await restore(study, key);
      else if (response.status !== 503 || !R.byId("export").open) throw new Error(error);
      else {
        say(error);
        await R.sleep(1000);
      }
    }
  }

  /** A server forgets idle studies. Asking for the maps again brings them back, mostly from its cache. */
  async function restore(study, key) {
    say("Restoring the sweep on the server…");
    for (;;) {
      const { done, total, error } = await study.ask("want", { ...study.holder, sweep: true }, { run: key });
      if (error) throw new Error(error);
      if (done === total || !R.byId("export").open) return;
      await R.sleep(LOOK_AGAIN);
    }
  }

  async function save(button) {
    if (busy) return;
    busy = true;
    button.setAttribute("aria-busy", true);
    say(`Making the ${button.dataset.export.split(".")[0]} file…`);
    try {
      const response = await fetchFile(button.dataset.export, subject());
      const [, download] = response.headers.get("Content-Disposition").match(/filename="?([\w.-]+)/);
      const href = URL.createObjectURL(await response.blob());
      R.el("a", { href, download }).click();
      setTimeout(URL.revokeObjectURL, 60_000, href);
      say(`Downloaded ${download}. ${decodeURIComponent(response.headers.get("X-Reseed-Note") ?? "")}`);
    } catch (error) {
      say(error.message, true);
    }
    button.removeAttribute("aria-busy");
    busy = false;
  }

  document.addEventListener("reseed-opened", async ({ target }) => {
    if (target.id !== "export") return;
    if (!busy) say("");
    const options = candidates().map(({ name }) => R.el("option", null, name));
    R.fill(R.byId("export-subject"), [
      options.length > 1 &&
        R.el("select.menu", { id: "export-map", "aria-label": "Map", onchange: show }, options),
      R.el("span.muted", { id: "export-about" }),
    ]);
    for (; target.open; await R.sleep(LOOK_AGAIN)) show();
  });

  document.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-export]");
    if (button) save(button);
  });
}
