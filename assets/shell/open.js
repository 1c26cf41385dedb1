// Opening a file: send it, wait while the server reads it, and show its data or its refusal.
import { ask, facts } from "reseed/lib/client.js";
import { byId, el, fill, onAny } from "reseed/lib/dom.js";
import { recall, remember } from "reseed/lib/storage.js";
import { count, plural, sentenceOf, shorten } from "reseed/lib/text.js";
import { openData, pageName } from "reseed/shell/address.js";
import { changeOf, withOptions } from "reseed/shell/corrections.js";
import { openDialog, toast } from "reseed/shell/dialogs.js";
import { listData, unlistData } from "reseed/shell/header.js";
import { chooseFiles, discard, upload } from "reseed/shell/upload.js";
import { apply, handle } from "reseed/state/effects.js";
import { local, packedView, refresh, view } from "reseed/state/view.js";

const MOST_ATTEMPTS = 40;
const SHOWS_ANY_DATA = ["", "compare"]; // the pages that need not be left to see a new file

/**
 * How a data set is made. Only the browser that sent a file knows its `source`.
 * @typedef {{source?: string, options: Patch, title?: string, beside?: string, alone?: boolean, second?: boolean, addsTo?: string, data?: string, dropped?: string[]}} Attempt
 */
/** @type {Attempt} The one that the open dialog would try again. */
let attempt = { options: {} };
/** @type {Attempt | undefined} One that the server answered with a choice to make. */
let asking;
/** Whether the Open dialog is open for a second space, whatever file it ends up with. */
let forSecond = false;
/** @type {AbortController | undefined} */
let running;

const visitor = () => `${local.get().visitor}`;
const aboutData = (data = "", link = "") =>
  ask(`reading?${new URLSearchParams({ data, link, visitor: visitor() })}`);
/** @returns {Attempt[]} */
const attempts = () => recall("origins", []);
/** @param {number} bytes */
const megabytes = (bytes) => count(Math.round(bytes / 1e6));

/** Upload any files and have them read, under a progress bar. @param {string} dialog @param {Attempt} own @param {NamedFile[]} [files] */
async function read(dialog, own, files) {
  running?.abort();
  const stop = (running = new AbortController());
  const [text, bar] = [el("span", { role: "status" }), el("progress", { max: 1, "aria-label": "Progress" })];
  const row = el("div.progress", {}, text, bar, el("button", { onclick: () => stop.abort() }, "Cancel"));
  /** @param {string} words */
  const report = (words, done = 0, total = 0) => {
    text.textContent = words;
    if (done < total) bar.value = done / total;
    else bar.removeAttribute("value");
  };
  /** @param {number} done @param {number} total */
  const onProgress = (done, total) =>
    report(`Uploading: ${megabytes(done)} of ${megabytes(total)} MB`, done, total);
  local.set({ refused: null, reading: { .../** @type {object} */ (local.get().reading), again: false } });
  fill(byId(`${dialog}-progress`), row);
  row.lastChild.focus();
  let status;
  try {
    report("Uploading…");
    if (files) own.source = await upload(files, { beside: own.beside, signal: stop.signal, onProgress });
    const { read: name } = await ask("reads", {
      source: own.source,
      options: own.options,
      addsTo: own.addsTo,
      visitor: visitor(),
    });
    do {
      report(`Reading ${shorten(own.title ?? "the file", 40)}…`, status?.done, status?.total);
      status = await ask(`reads/${name}`);
      if (stop.signal.aborted) await ask(`reads/${name}/cancel`, {});
    } while (!status.data && !status.refusal && !stop.signal.aborted);
    const link = own.second ? "" : view.get().data;
    status = status.data ? { ...status, ...(await aboutData(status.data, link)) } : { ...status, read: true };
    if (status.data && dialog === "reading")
      status.carried = await ask("carry", { view: packedView(view.get()), data: status.data });
  } catch (error) {
    status = { refusal: sentenceOf(error) };
  }
  row.remove();
  if (stop.signal.aborted) return void (files && own.source && discard(own.source));
  if (!status.refusal) return show(dialog, own, status);
  if (dialog === "open") attempt = own;
  asking = status.choices ? own : undefined;
  local.set({ refused: { ...own, ...status } });
}

/** @param {string} dialog @param {Attempt} own @param {any} about */
function show(dialog, own, about) {
  if (own.second) return apply({ second: about.data });
  if (own.addsTo) {
    if (about.note) toast(about.note);
    return apply({ store: { "added-chosen": { data: about.data, time: Date.now() } } });
  }
  const { data, title, labelled, shape, carried, note } = about;
  const others = attempts().filter((other) => other.data !== data);
  remember("origins", [{ ...own, data }, ...others].slice(0, MOST_ATTEMPTS));
  const corrected = others.filter(({ source }) => source === own.source).map((other) => `${other.data}`);
  listData({ value: data, label: title }, dialog === "reading" ? [`${view.get().data}`] : corrected);
  if (note) toast(note);
  if (!SHOWS_ANY_DATA.includes(pageName) && !(pageName === "words" && labelled))
    return apply({ explores: { data } });
  // The same data again restores a link that the server had lost, with all its settings.
  if (view.get().data === data) refresh.emit();
  else if (carried) view.reset(carried.view);
  else openData(data);
  if (carried) return showReading(about, { again: true, lost: carried.lost, dropped: own.dropped });
  byId("open").close();
  toast(`Opened ${shorten(title, 60)}: ${plural(shape[0], "row")} of ${plural(shape[1], "number")}. ${note}`);
}

/** @param {any} about @param {object} outcome Of reading it again. */
function showReading(about, outcome = {}) {
  const origin = about.origin ?? attempts().find(({ data }) => data === about.data);
  [attempt, asking] = [origin ?? { options: {} }, undefined];
  local.set({ refused: null, reading: { origin, ...outcome } });
  openDialog("reading");
  byId("reading").scrollTop = 0;
}

function showChooser(second = false) {
  [forSecond, asking] = [second, undefined];
  local.set({ refused: null });
  openDialog("open");
  byId("open-choose").focus();
}

/** @param {NamedFile[]} files @param {Attempt} [beside] The vectors that these are the labels of. */
export function openFiles(files, beside) {
  const second = Boolean(byId("second")?.open || (byId("open").open && forSecond));
  const title = files.length === 1 ? files[0].name : plural(files.length, "file");
  if (byId("adding")?.open)
    return void read("adding", { title, options: {}, addsTo: view.get().data ?? facts.data }, files);
  if (!beside) showChooser(second);
  const own = {
    title,
    second,
    options: beside?.options ?? {},
    beside: beside?.source,
    alone: !beside && files.length === 1,
  };
  read(beside ? "reading" : "open", own, files);
}

/** @param {Patch | null} change Null forgets all corrections. @param {Element} [control] The one that asked for it. */
function reread(change, control) {
  // A refusal's choices go on from what was refused. The form shows, and so changes, the reading in force.
  const from = (control?.closest(".notice[role=alert]") && asking) || attempt;
  const options = change ? withOptions(from.options, change) : {};
  const dropped = Object.keys(from.options).filter((name) => change && !(name in { ...options, ...change }));
  read(byId("reading").open ? "reading" : "open", { ...from, options, dropped });
}

/** Remove a recent file. @param {string} data */
async function forget(data) {
  try {
    const { removed } = await ask("recent/remove", { data, visitor: visitor() });
    if (removed.includes(view.get().data)) openData(facts.data);
    unlistData(removed);
  } catch (error) {
    toast(sentenceOf(error));
  }
  byId("open-choose").focus();
  refresh.emit();
}

async function showCurrent() {
  const { data } = view.get();
  try {
    showReading(await aboutData(data));
  } catch (error) {
    const known = attempts().find((one) => one.data === data);
    if (!facts.uploads) return toast(sentenceOf(error));
    showChooser();
    if (known) read("open", known);
    else local.set({ refused: { title: "this data set", refusal: sentenceOf(error) } });
  }
}

/** Read the data set's file again, as the second space. @param {Patch} options */
async function readsSecond(options) {
  const about = await aboutData(view.get().data).catch(() => ({}));
  const origin = about.origin ?? attempts().find(({ data }) => data === about.data);
  if (!origin) return apply({ local: { unpaired: "This browser did not send the file: choose it again." } });
  showChooser(true);
  read("open", { ...origin, options: { ...origin.options, ...options }, second: true });
}

handle({
  readsSecond,
  showChooser: () => showChooser(),
  showsAdded: () => apply({ local: { refused: null }, opens: "adding" }),
  reread,
  forget,
  reopen: (own) => read("open", { ...own, second: forSecond }),
  showReading: showCurrent,
  choose: (what) =>
    what === "labels"
      ? chooseFiles({}, (files) => openFiles(files, attempt))
      : chooseFiles(what === "folder" ? { webkitdirectory: "" } : { multiple: "" }, openFiles),
});

onAny("submit", "[data-corrects]", (form, event) => {
  event.preventDefault();
  reread(changeOf(form), form);
});

onAny("keydown", "[data-corrects] select", (select, event) => {
  if (/** @type {KeyboardEvent} */ (event).key !== "Enter") return;
  event.preventDefault();
  select.form.requestSubmit();
});

/** Closing a dialog cancels its work, and drops the corrections that were not sent. @param {any} event */
function closed({ target }) {
  if (target.open) return;
  if (target.querySelector(".progress")) running?.abort();
  target.querySelector("form.corrections")?.reset();
}
document.addEventListener("close", closed, true);
