// The view, which is all that the visitor has chosen, and what the tab knows besides.
import { same, Signal } from "reseed/lib/change.js";
import { CLEARS } from "reseed/state/contract.js";
import { tidy } from "reseed/state/link.js";
import { packRows, unpackRows } from "reseed/state/rows.js";

/** @type {View} */
let current = {};
/** @type {Local} */
let known = {};

/** @param {View} chosen As Python takes it. */
export const packedView = (chosen) => ({
  ...chosen,
  selection: chosen.selection && packRows(chosen.selection),
});

/** @param {string} key @returns {string[]} All the keys that go when this one changes. */
const clearedBy = (key) =>
  Object.hasOwn(CLEARS, key) ? CLEARS[key].flatMap((other) => [other, ...clearedBy(other)]) : [];

export const view = {
  /** @type {Signal<{keys: string, step: "push" | "replace" | "none"}>} `step` is what Back should make of it. */
  changed: new Signal(),

  get: () => current,

  /** What depended on a changed key goes with it. @param {Change<View>} patch @param {"push" | "replace" | "none"} step */
  set(patch, step = "push") {
    const changed = Object.entries(patch).filter(
      ([key, value]) => key === "selection" || !same(value ?? null, Object(current)[key] ?? null),
    );
    const next = tidy({
      ...current,
      ...Object.fromEntries(changed.flatMap(([key]) => clearedBy(key)).map((key) => [key, null])),
      ...patch,
      ...(typeof patch.selection === "string" && { selection: unpackRows(patch.selection) }),
    });
    if (same(packedView(next), packedView(current))) return;
    current = next;
    view.changed.emit({ keys: Object.keys(patch).join(), step });
  },

  /** Start afresh. @param {Change<View>} next @param {"push" | "replace" | "none"} step */
  reset(next, step = "push") {
    view.set({ ...Object.fromEntries(Object.keys(current).map((key) => [key, null])), ...next }, step);
  },
};

export const local = {
  changed: new Signal(),

  get: () => known,

  /** @param {Change<Local>} patch */
  set(patch) {
    known = /** @type {Local} */ ({ ...known, ...patch });
    local.changed.emit();
  },
};

/** Tells every panel to ask again, though nothing in the view has changed. */
export const refresh = new Signal();
