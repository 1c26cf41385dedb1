// A map that draws its slot's scene, lights the view's selection, and selects into the view.
import { memo } from "reseed/lib/change.js";
import { byId, fill, theme } from "reseed/lib/dom.js";
import { MapView } from "reseed/map/map.js";
import { clusterOf, clusterPaint, columnPaint, legendOf, tinted } from "reseed/map/paint.js";
import { Thumbnails } from "reseed/map/pictures.js";
import { handle } from "reseed/state/effects.js";
import { resource } from "reseed/state/resources.js";
import { packRows } from "reseed/state/rows.js";
import { local, view } from "reseed/state/view.js";
import { marks, pointAt, pointed } from "reseed/stage/pointer.js";
import { clustersOf, drawing, namesOf, pointsOf, redraw, sceneOf, selectionIn } from "reseed/stage/scenes.js";
import { linkZoom } from "reseed/stage/zoom.js";

/** @type {Map<string, LinkedMap>} By slot. */
export const linkedMaps = new Map();

/** @param {any} raw */
const asItIs = (raw) => raw;

export class LinkedMap {
  /** @type {Points | undefined} A film's frame, which is drawn instead of the finished map. */
  still;
  /** @type {{scene: Scene, map: Points} | undefined} The last finished map, which stays until the next is. */
  #last;
  /** @type {Scene} The one whose points are drawn. */
  #scene = {};
  #once = {
    paint: memo(),
    legend: memo(),
    picture: memo(),
    study: memo(),
    tints: memo(),
    groups: memo(),
    thumbnails: memo(),
  };

  /** @param {HTMLElement} element Its id names the slot. */
  constructor(element) {
    this.slot = element.id;
    this.view = new MapView(
      element,
      (points) => this.#select(points),
      (point) => pointAt(point === null ? null : { slot: this.slot, points: [point] }),
    );
    linkedMaps.set(this.slot, this);
    const showZoom = linkZoom(this.view, this.slot);
    drawing.on(() => (this.draw(), showZoom(sceneOf(this.slot)?.study)));
    this.view.onClose = redraw;
    pointed.on(() => this.#mark());
    redraw();
  }

  /** Select the point's cluster, or on some pages the point alone, and zoom to it. @param {number} point */
  find(point) {
    const cluster = this.#scene.findsPoint ? undefined : clusterOf(this.view.picture?.clusters, point);
    this.#select(cluster?.members ?? [point], undefined, { zoom: { [this.slot]: point } });
    pointAt(this.#scene.findsPoint ? null : { slot: this.slot, points: [point] });
  }

  /** @param {number[]} points @param {Origin} [more] @param {Patch} [also] */
  #select(points, more, also) {
    const { picks, patch, listOrigin } = this.#scene;
    const packed = listOrigin && !more && packRows([...points].sort((a, b) => a - b));
    const { clusters = [], parts = [] } = this.view.picture ?? {};
    const isListed = [...clusters, ...parts].some(({ listed, rows }) => listed && rows === packed);
    const origin = isListed ? listOrigin : this.#scene.origin;
    if (!picks) view.set({ selection: points, origin: origin && { ...origin, ...more }, ...patch, ...also });
    else if (points.length) view.set({ [picks]: points[0] });
  }

  #mark() {
    const { scene, points, only = this.slot } = marks();
    const sameRows = Boolean(scene.origin?.twin) === Boolean(this.#scene.origin?.twin);
    this.view.mark(only === this.slot && sameRows ? points : []);
  }

  /**
   * The best picture there is of a scene, with its lettering.
   * @param {Scene} scene @returns {{scene: Scene, map: Points, warning?: string} | undefined}
   */
  #best(scene) {
    const map = pointsOf(scene.points, scene);
    if (map) return (this.#last = { scene, map });
    if (scene.points && this.#last) return this.#last; // it is on its way
    const growing = pointsOf(scene.converging, scene);
    if (growing) return { map: growing, scene: { ...scene, caption: `${scene.caption}: still converging` } };
    const linear = pointsOf(scene.standIn?.points, scene);
    const old = this.#last ?? (linear && { scene: { ...scene, ...scene.standIn }, map: linear });
    const { caption, axisTitles, origin } = old?.scene ?? {};
    const lettering = {
      caption: caption ? ` Showing ${caption}.` : "",
      axisTitles,
      origin,
      clusters: undefined,
      parts: undefined,
      clumps: undefined,
    };
    const warning = scene.points || !scene.caption ? "Loading the map." : `Not ready yet: ${scene.caption}.`;
    return old && { map: old.map, scene: { ...scene, ...lettering }, warning };
  }

  draw() {
    const wanted = sceneOf(this.slot);
    this.view.element.dataset.message =
      wanted?.message ?? (local.get().problem ? "There is nothing to map." : "Opening…");
    this.#once.study([wanted?.study], () => (this.#last = undefined));
    if (wanted) namesOf(wanted); // so that they come with the points
    const best = wanted && !wanted.message ? this.#best(wanted) : undefined;
    if (!best) return void (wanted?.points?.sent || this.#once.picture([], () => this.view.show(null)));
    const { scene, map } = best;
    this.#scene = scene;
    const [names, selection] = [namesOf(scene), selectionIn(scene, map)];
    // While another level is on its way the last one stays, so that the map does not flash grey.
    const kept = this.#once.groups(
      [scene.study, !scene.clusters],
      () => /** @type {{found?: Cluster[]}} */ ({}),
    );
    const found = (kept.found =
      clustersOf(scene.clusters) ?? (kept.found?.[0]?.listed ? kept.found : undefined));
    const [column, annotations] = [resource(scene.column, asItIs), resource(scene.annotations, asItIs)];
    const paint = this.#once.paint([map.x.length, column ?? found, scene.colorAll, theme()], () =>
      column ? columnPaint(column) : clusterPaint(map.x.length, found, scene.colorAll),
    );
    const clusters = this.#once.tints([paint, found, scene.colorAll], () =>
      tinted(found, paint, scene.colorAll),
    );
    const bare = this.still || scene.bare === true || (scene.bare && !selection);
    const [parts, clumps] = bare
      ? []
      : [this.view.isClose ? scene.parts : undefined, scene.clumps].map(clustersOf);
    const packed = selection && packRows(selection);
    const thumbnails = this.#once.thumbnails([scene.pictures], () =>
      scene.pictures ? new Thumbnails(scene.pictures) : undefined,
    );
    /** @type {Picture} */
    const picture = {
      map: this.still ?? map,
      paint,
      clusters: bare ? undefined : clusters,
      selection,
      parts,
      clumps,
      chosen: [clusters, parts, clumps].flat().find((one) => one && one.rows === packed),
      isListed: Boolean(view.get().origin?.all),
      name: names?.name,
      labelled: names?.labelled && !scene.unlabelled,
      warning: best.warning,
      annotations,
      caption: scene.caption,
      thumbnails,
    };
    this.#once.picture([...Object.values(picture), `${scene.axisTitles}`, thumbnails?.version], () =>
      this.view.show({ ...picture, axisTitles: scene.axisTitles ?? undefined }),
    );
    this.#once.legend([paint, scene.legend], () => {
      const entries =
        scene.legend !== false && legendOf(paint, (points) => this.#select(points, { column: paint.title }));
      fill(typeof scene.legend === "string" ? byId(scene.legend) : this.view.parts.legend, entries);
    });
    this.#mark();
  }
}

handle({ finds: (point) => [...linkedMaps.values()][0]?.find(point) });
