// Which scene each slot shows now, what its sources hold, and when everything is drawn again.
import { batched, Signal } from "reseed/lib/change.js";
import { fitted } from "reseed/map/geometry.js";
import { arrived, resource } from "reseed/state/resources.js";
import { unpackRows } from "reseed/state/rows.js";
import { local, view } from "reseed/state/view.js";

/** The large maps are drawn first, and then whatever takes after them. */
export const [drawing, drawn] = [new Signal(), new Signal()];
export const redraw = batched(() => [drawing, drawn].forEach((signal) => signal.emit()));
for (const signal of [view.changed, local.changed, arrived]) signal.on(redraw);

/** @param {Origin} [origin] */
export const keyOf = (origin) => origin?.key ?? `${origin?.perplexity}/${origin?.seed}`;

/**
 * The view's own map, if the scene has it, so that a finished map follows a control with no round trip.
 * @param {Scene} scene @param {View} chosen
 */
export function shownKey({ follows, maps = {}, shown = "" }, { method = "tsne", perplexity, seed, map }) {
  if (follows?.method !== method || (map && perplexity === undefined && seed === undefined)) return shown;
  const key = keyOf({ perplexity: perplexity ?? follows.perplexity, seed: seed ?? follows.seed });
  return key in maps ? key : shown;
}

/** @param {string} slot @returns {Scene | undefined} */
export function sceneOf(slot) {
  const scene = local.get().scenes?.[slot];
  return scene && { ...scene, ...scene.maps?.[shownKey(scene, view.get())] };
}

/** @param {Source | undefined} source @param {Scene} scene */
export const pointsOf = (source, { dimensions, withZero }) =>
  resource(source, (numbers) => fitted(numbers, dimensions, withZero));

/** @param {Source | undefined} source @returns {Cluster[] | undefined} */
export const clustersOf = (source) =>
  resource(source, (/** @type {Cluster[]} */ all) =>
    all.map((one) => ({ ...one, members: unpackRows(one.rows) })),
  );

/** @param {Scene} scene */
export const namesOf = ({ names }) =>
  resource(names, (/** @type {{labels?: string[], rows?: number[]}} */ { labels, rows }) => ({
    labelled: Boolean(labels),
    name: (/** @type {number} */ point) =>
      labels?.[point] ?? (rows ? `row ${rows[point]}` : `point ${point}`),
  }));

/** The selection, if it is among this scene's points. The noise twin's are its own. @param {Scene} scene @param {Points} map */
export function selectionIn(scene, map) {
  const { selection, origin } = view.get();
  const fits = selection && selection[selection.length - 1] < map.x.length && !scene.unlit;
  return fits && Boolean(origin?.twin) === Boolean(scene.origin?.twin) ? selection : undefined;
}
