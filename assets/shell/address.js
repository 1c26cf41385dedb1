// Keeps the view in the address, and gives other pages their part of it.
import { same } from "reseed/lib/change.js";
import { ask, facts, Refusal } from "reseed/lib/client.js";
import { recall, remember } from "reseed/lib/storage.js";
import { plural } from "reseed/lib/text.js";
import { ROWS } from "reseed/state/contract.js";
import { apply } from "reseed/state/effects.js";
import { HistoryWriter } from "reseed/state/history.js";
import { decode, encode, only, shared } from "reseed/state/link.js";
import { packedView, refresh, view } from "reseed/state/view.js";

const path = location.pathname.slice(facts.root.length);
export const pageName = path.split("/")[0];
const { keeps = [], ownData = false } = facts.pages[pageName] ?? {};
/** Whether the view is about the page's own data, and not the visitor's. */
export const isOnOwnData = ownData && /\/./.test(path);

/** What the visitor has chosen that another page gets. */
export const carried = () => (isOnOwnData ? {} : shared(view.get()));

/** The view with which the header's link opens a page. @param {string} page */
export function viewFor(page) {
  if (page !== pageName) return { ...carried(), ...recall(`page-${page}`, {}, { tab: true }) };
  return isOnOwnData ? {} : view.get();
}

/** Start afresh on another data set. @param {string} data */
export const openData = (data) => view.reset({ ...only(view.get(), keeps), data });

/** The keys of an old link that name rows by number, and those that changing them would clear. */
const NUMBERED = ["selection", "origin", "versus", "row", "inside", "zoom"];
/** @type {View | undefined} A link of version 1, until the server has said which rows its numbers mean. */
let waiting;

/** Its data may come back only when the user opens the file again, so this is tried on each refresh. */
async function upgrade() {
  const linked = waiting;
  if (!linked) return;
  const answer = await ask("upgrade", { view: packedView(linked) }).catch((error) => {
    if (error instanceof Refusal && error.status === 400 && waiting === linked) {
      waiting = undefined;
      apply({ toast: `This link's selection was left out. ${error.message}` });
    }
  });
  if (!answer || waiting !== linked) return;
  waiting = undefined;
  view.set(only(answer.view, [...NUMBERED, "subset"]), "replace");
  if (answer.lost)
    apply({ toast: `${plural(answer.lost, "row")} of this link's selection cannot be mapped.` });
}

export function followAddress() {
  const writer = new HistoryWriter(history);
  function read() {
    const { view: linked, problem, old } = decode(location.hash, path);
    const counted = old && !isOnOwnData && !facts.unchanged.includes(linked.data ?? facts.data);
    const held = counted ? [...NUMBERED, ...(Object(linked.subset).rows ? ["subset"] : [])] : [];
    writer.forget();
    waiting = undefined;
    view.reset({ ...linked, ...Object.fromEntries(held.map((key) => [key, null])) }, "none");
    if (counted) waiting = linked;
    upgrade();
    if (problem) apply({ toast: problem });
  }
  let chosen = {};
  view.changed.on(({ keys, step }) => {
    if (!same(chosen, (chosen = only(view.get(), [...ROWS, "selection"])))) waiting = undefined;
    if (keeps.length) remember(`page-${pageName}`, only(view.get(), keeps), { tab: true });
    if (step !== "none" && !waiting)
      writer.write(location.pathname + location.search + encode(view.get()), keys, step === "replace");
  });
  refresh.on(upgrade);
  addEventListener("popstate", read);
  read();
}
