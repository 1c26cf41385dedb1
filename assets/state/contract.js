// Written by `python -m reseed.present.contract`, from the declarations there. Do not edit.
export const LINK_VERSION = 2;
export const ROWS = ["data", "subset", "map", "against", "added", "inside", "metric", "perplexities", "seeds"];
export const IDENTITY = ["visitor", "tabName"];
export const TEXT = ["data", "map", "added", "metric", "selection", "method", "color"];
/** @type {Record<string, string[]>} */
export const CLEARS = {
  data: ["selection", "zoom", "row", "inside", "groups", "added"],
  subset: ["selection", "zoom", "row", "inside", "groups"],
  map: ["selection", "zoom", "row", "inside", "groups"],
  against: ["selection", "zoom", "row", "groups"],
  added: ["selection", "zoom", "row", "inside"],
  inside: ["selection", "zoom", "row", "groups"],
  metric: ["selection", "zoom", "row"],
  perplexities: ["selection", "zoom", "row"],
  seeds: ["selection", "zoom", "row"],
  selection: ["origin", "versus", "row"],
  breakdown: ["period"],
};
