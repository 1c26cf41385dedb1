// The keys that early links called by other names. `web/state/old_links.py` renumbers their rows.

/** The same view under today's keys. @param {Patch} view @param {string} path The page's. */
export function renamed(view, path) {
  if (/^lessons\/./.test(path)) return fromOldLesson(view, path);
  return /^compare/.test(path) ? fromOldCompare(view) : view;
}

/** @param {unknown} rows */
const risingRows = (rows) =>
  Array.isArray(rows) && rows.every((row) => Number.isInteger(row) && row >= 0)
    ? [...new Set(rows)].sort((a, b) => a - b)
    : null;

/**
 * Early links to a lesson call its `focus` "map", and its selection "picked". In the lesson on opposites,
 * those are rows of the set that it then opened on.
 * @param {Patch} view @param {string} path
 */
const fromOldLesson = ({ map, picked, ...view }, path) => ({
  set: /^lessons\/opposites\/?$/.test(path) && risingRows(picked)?.length ? "words" : null,
  focus: /^\d$/.test(map) ? Number(map) : null,
  selection: risingRows(picked),
  ...view,
});

/**
 * Early links to Compare call a selection in the twin "clump", and say in "picked" where another was made.
 * @param {Patch} view
 */
function fromOldCompare({ picked, clump, ...view }) {
  const usual = [{}, { perplexity: 5 }, { perplexity: 100 }, { method: "pca" }];
  const place = Number.isInteger(picked) ? picked : 0;
  const card = { method: "tsne", ...(view.maps?.[place] ?? usual[place]) };
  const [, perplexity, seed] = /^([\d.]+)\/(\d+)$/.exec(picked) ?? [];
  if (view.twin && risingRows(clump))
    return { ...view, selection: risingRows(clump), origin: { ...card, ...view.origin, twin: true } };
  if (picked === undefined) return view;
  const where = perplexity
    ? { perplexity: Number(perplexity), seed: Number(seed), method: card.method === "umap" ? "umap" : "tsne" }
    : picked === "labels"
      ? { method: "pca" }
      : view.origin;
  return { ...view, origin: { ...card, ...where } };
}
