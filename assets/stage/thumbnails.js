// Paints the grid that Python lays out. Plain canvases, as a browser keeps too few WebGL contexts for 25 plots.
import { memo } from "reseed/lib/change.js";
import { all, css, freshContext, setIfNew, theme } from "reseed/lib/dom.js";
import { drawDots, paintLayers } from "reseed/map/dots.js";
import { spaced } from "reseed/map/geometry.js";
import { resource } from "reseed/state/resources.js";
import { unpackRows } from "reseed/state/rows.js";
import { linkedMaps } from "reseed/stage/linked-map.js";
import { clustersOf, keyOf, pointsOf, redraw, sceneOf } from "reseed/stage/scenes.js";

const MOST_DOTS = 5000; // more cannot be told apart in a thumbnail

/** @type {WeakMap<Element, ReturnType<typeof memo>>} */
const painted = new WeakMap();
const [resizing, watched, thinned] = [new ResizeObserver(redraw), memo(), memo()];

/** A picture's colours and selection, for a map of only some of its points. @param {Picture} picture @param {number[]} points */
function among({ map, paint, selection }, points) {
  const [groups, lit] = [paint.groups.map(() => /** @type {number[]} */ ([])), new Uint8Array(map.x.length)];
  points.forEach((point, i) => groups[paint.codes[point]]?.push(i));
  for (const point of selection ?? []) lit[point] = 1;
  return {
    map,
    paint: { ...paint, groups },
    selection: selection && [...points.keys()].filter((i) => lit[points[i]]),
  };
}

/** With a selection, its points are lit and the rest fade. @param {HTMLCanvasElement} canvas @param {number} size @param {Picture} picture */
function drawThumbnail(canvas, size, { map, paint, selection }) {
  const [half, reach, n] = [size / 2, size / 2 - 4, map.x.length];
  /** @type {Frame} */
  const frame = { width: size, height: size, toX: (x) => half + reach * x, toY: (y) => half - reach * y };
  const side = Math.max(0.9, Math.min(3.4, (0.62 * size) / Math.sqrt(n)));
  const style = {
    symbol: "circle",
    every: Math.ceil(n / MOST_DOTS),
    ...(selection && { color: css("point-loose") }),
  };
  const layers = paintLayers(paint, side).map((layer) => ({ ...layer, ...style }));
  if (selection) {
    const lit = Math.max(side, selection.length < 5 ? 4.5 : selection.length < 40 ? 2.5 : 1.7);
    const every = Math.ceil(selection.length / MOST_DOTS);
    layers.push({ ...style, points: selection, color: css("lit"), size: lit, every });
  }
  drawDots(canvas, map, frame, layers);
}

/** Whether more of the points are in the bottom right of a map than in its top right. @param {Points} map @param {number[]} points */
const liesLow = ({ x, y }, points) =>
  points.reduce((sum, i) => sum + (x[i] > -0.3 && Math.abs(y[i]) > 0.4 ? Math.sign(y[i]) : 0), 0) < 0;

/** The thumbnails take their colours and selection from the large map of their slot. */
export function paintThumbnails() {
  const [grid] = all(".grid[data-slot]");
  const scene = grid && sceneOf(grid.dataset.slot);
  if (!scene) return;
  watched([grid], () => resizing.observe(grid));
  const whole = linkedMaps.get(grid.dataset.slot)?.view.picture;
  const swept = resource(scene.swept, ({ rows }) => unpackRows(rows));
  const large =
    swept && whole ? thinned([whole.paint, whole.selection, swept], () => among(whole, swept)) : whole;
  const [verdict] = all(".evidence:not(:has([aria-busy])) [data-overlaps]");
  const overlaps = JSON.parse(verdict?.dataset.overlaps ?? "{}");
  const buttons = all(".thumbnail", grid);
  const size = buttons[0].clientWidth;
  for (const button of buttons) {
    const [key, [canvas, badge]] = [button.dataset.run, button.children];
    const own = scene.maps?.[key] ?? {};
    const found = pointsOf(own.sketch ?? own.points, scene);
    const map = found?.x.length === (swept ?? large?.map.x)?.length ? found : undefined;
    if (own.judged && scene.follows) clustersOf(own.clumps); // so that they are there when the slider comes by
    const once = painted.get(canvas) ?? memo();
    painted.set(canvas, once);
    const low = once([map, large?.selection ?? large?.paint, size, theme()], () => {
      if (map && large) drawThumbnail(canvas, size, { ...large, map });
      else freshContext(canvas, { width: size, height: size });
      return Boolean(map && large?.selection && liesLow(map, spaced(large.selection)));
    });
    button.classList.toggle("waiting", !map);
    setIfNew(button, "aria-pressed", key === keyOf(scene.origin));
    badge.classList.toggle("high", low);
    const overlap = (large?.selection && overlaps[key]) ?? "";
    if (badge.textContent !== overlap) badge.textContent = overlap;
  }
}
