// The view, which is all that the visitor has chosen, and what the tab knows besides.
import { same, Signal } from "reseed/lib/change.js";
import { ROWS, tidy } from "reseed/state/link.js";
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

export const view = {
  /** @type {Signal<{keys: string, step: "push" | "replace" | "none"}>} `step` is what Back should make of it. */
  changed: new Signal(),

  get: () => current,

  /** What depended on a changed key goes with it. Python gives a selection packed. @param {Patch} patch @param {"push" | "replace" | "none"} step */
  set(patch, step = "push") {
    const changes = (/** @type {string} */ key) =>
      key in patch && !same(patch[key] ?? null, current[key] ?? null);
    const next = tidy({
      ...current,
      ...("selection" in patch && { origin: null, versus: null, row: null }),
      ...(["data", "subset", "map"].some(changes) && { inside: null }),
      ...(["data", "subset", "map", "inside", "against"].some(changes) && { groups: null }),
      ...(ROWS.some(changes) && { zoom: null, row: null }),
      ...patch,
      ...(typeof patch.selection === "string" && { selection: unpackRows(patch.selection) }),
    });
    if (same(packedView(next), packedView(current))) return;
    current = next;
    view.changed.emit({ keys: Object.keys(patch).join(), step });
  },

  /** Start afresh. @param {Patch} next @param {"push" | "replace" | "none"} step */
  reset(next, step = "push") {
    view.set({ ...Object.fromEntries(Object.keys(current).map((key) => [key, null])), ...next }, step);
  },
};

export const local = {
  changed: new Signal(),

  get: () => known,

  /** @param {Patch} patch */
  set(patch) {
    known = { ...known, ...patch };
    local.changed.emit();
  },
};

/** Tells every panel to ask again, though nothing in the view has changed. */
export const refresh = new Signal();
