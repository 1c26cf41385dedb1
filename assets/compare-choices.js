// The Compare page's keys in the view. A link may hold anything, so they are read only through here.
//
// maps: two to four of {method, perplexity, seed, tuning}     twin: true, for map A beside its noise twin
// picked: where the selection was made (see `C.chosen`)       clump: the selection in the twin
// color, tab, column: what the page's other controls show
"use strict";
{
  const R = (window.Reseed ??= {});
  const C = (R.compare ??= {});
  const USUAL = [{}, { perplexity: 5 }, { perplexity: 100 }, { method: "pca" }];

  C.LETTERS = [..."ABCD"];
  C.METHODS = { tsne: "t-SNE", umap: "UMAP", pca: "PCA" };

  const isObject = (value) => value?.constructor === Object;
  const isSet = (value) => value !== null && value !== undefined && !R.same(value, {});
  const tidy = (object) => Object.fromEntries(Object.entries(object).filter(([, value]) => isSet(value)));

  C.maps = () => {
    const { maps } = R.view.get();
    const given = Array.isArray(maps) ? maps.filter(isObject).slice(0, USUAL.length) : [];
    return [...given, ...USUAL.slice(given.length, 2)];
  };

  C.methodOf = ({ method }) => (Object.hasOwn(C.METHODS, method) ? method : "tsne");

  /** The map's settings that apply to its method. The others are kept for when the method changes back. */
  C.tuningOf = (map) => {
    const { dimensions, smoothing, smooth_to, ...descent } = isObject(map.tuning) ? map.tuning : {};
    const method = C.methodOf(map);
    return tidy({
      ...(method === "tsne" && descent),
      ...(method !== "pca" && { smoothing, smooth_to }),
      dimensions,
    });
  };

  C.specOf = (map) => ({
    ...R.view.study(),
    method: map.method === "umap" ? "umap" : "tsne",
    tuning: C.tuningOf(map),
  });

  /** A map's run in this sweep: the nearest rung, and the first seed unless the sweep has the map's own. */
  C.runOf = ({ perplexity, seed }, { perplexities, seeds, home }) => {
    const gap = (rung) => Math.abs(Math.log(rung / (perplexity > 0 ? perplexity : home.perplexity)));
    return {
      perplexity: perplexities.reduce((best, rung) => (gap(rung) < gap(best) ? rung : best)),
      seed: seeds.includes(seed) ? seed : home.seed,
    };
  };

  C.changed = (map, { tuning, ...patch }) =>
    tidy({ ...map, ...patch, tuning: tidy({ ...map.tuning, ...tuning }) });
  C.change = (index, patch) =>
    R.view.set({ maps: C.maps().map((map, i) => (i === index ? C.changed(map, patch) : map)) });
  C.add = () => R.view.set({ maps: [...C.maps(), USUAL[C.maps().length]] });
  C.remove = (index) => {
    const { picked, origin = null } = R.view.get();
    const moved =
      picked === index
        ? { selection: null, picked: null }
        : picked > index
          ? { picked: picked - 1, origin }
          : {};
    R.view.set({ maps: C.maps().filter((_, i) => i !== index), ...moved });
  };

  /** `picked` is a map's place on the page, a map's key in the flow diagram, "labels" or "twin". */
  C.select = (rows, picked, origin = null) => {
    const nothing = { selection: null, picked: null, clump: null };
    R.view.set({
      ...nothing,
      ...(rows && (picked === "twin" ? { clump: rows } : { selection: rows, picked })),
      origin: rows && origin,
    });
  };

  /** {rows, picked} among n points, or null. */
  C.chosen = (n) => {
    const { selection, picked = 0, clump, twin } = R.view.get();
    const fits = (rows) =>
      Array.isArray(rows) && rows.length && rows.every((row) => Number.isInteger(row) && row >= 0 && row < n);
    return twin && fits(clump)
      ? { rows: clump, picked: "twin" }
      : fits(selection)
        ? { rows: selection, picked }
        : null;
  };
}
