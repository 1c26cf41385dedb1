// The header's links, its menu of data sets, and Share.
import { facts } from "reseed/lib/client.js";
import { all } from "reseed/lib/dom.js";
import { recall, remember } from "reseed/lib/storage.js";
import { openData, pageName, viewFor } from "reseed/shell/address.js";
import { setControls } from "reseed/shell/controls.js";
import { toast } from "reseed/shell/dialogs.js";
import { handle } from "reseed/state/effects.js";
import { encode, tidy } from "reseed/state/link.js";
import { view } from "reseed/state/view.js";

const MOST_RECENT = 8;

/** @typedef {Facts["listed"][0]} Option */

/** @param {string[]} values @returns {Option[]} This browser's own data sets, but for these. */
const recentBut = (values) =>
  recall("recent", []).filter((/** @type {Option} */ { value }) => !values.includes(value));

/** Put a data set in this browser's own menu, in place of `others`. The server lists nobody's files. @param {Option} option @param {string[]} others */
export function listData(option, others = []) {
  if (facts.listed.some(({ value }) => value === option.value)) return;
  const rest = recentBut([option.value, ...others]);
  const titles = [...facts.listed, ...rest].map(({ label }) => label);
  const before = recentBut([]).find(({ value }) => value === option.value)?.label;
  let label = before?.startsWith(option.label) ? before : option.label;
  for (let n = 2; titles.includes(label); n++) label = `${option.label} (${n})`;
  remember("recent", [{ ...option, label }, ...rest].slice(0, MOST_RECENT));
  showHeader();
}

/** @param {string[]} values */
export function unlistData(values) {
  remember("recent", recentBut(values));
  showHeader();
}

export function showHeader() {
  const value = view.get().data ?? facts.data;
  const options = [...facts.listed, ...recentBut(facts.listed.map((option) => option.value))];
  if (!options.some((option) => option.value === value)) options.push({ value, label: "Data of this link" });
  const does = Object.fromEntries(options.map((option) => [option.value, { opensData: option.value }]));
  setControls({ "data-set": { options, value, does } });
  for (const link of all(".top nav a")) {
    link.hash = encode(viewFor(link.dataset.page));
    if (link.dataset.page === pageName) link.setAttribute("aria-current", "page");
  }
}

/** The address of this view for someone else: it lets them in, and names this machine as they know it. */
export function shareLink() {
  const link = new URL(location.href);
  link.hash = encode({ data: facts.data, ...view.get() }); // the next server may start with other data
  if (facts.token) link.searchParams.set("join", facts.token);
  if (facts.networkUrl && /^(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/.test(link.hostname))
    link.host = new URL(facts.networkUrl).host;
  return link.href;
}

handle({
  lists: (option) => listData(option),
  opensData: openData,
  /** Give Dash's stores these data, by id, which calls their callbacks. */
  store: (stores) => Object.keys(stores).forEach((id) => dash_clientside.set_props(id, { data: stores[id] })),
  explores: (next) => location.assign(facts.root + encode(tidy(next))),
  async share() {
    try {
      await navigator.clipboard.writeText(shareLink());
      toast("The link to this view is copied.");
    } catch {
      prompt("The link to this view:", shareLink()); // the clipboard needs HTTPS or localhost
    }
  },
});
