// The rows' pictures on a map that is zoomed in: which have room, and their thumbnails.
import { ask, facts } from "reseed/lib/client.js";
import { css, el } from "reseed/lib/dom.js";
import { SIZE, spread } from "reseed/map/spread.js";
import { arrived } from "reseed/state/resources.js";
import { local } from "reseed/state/view.js";

const BORDER = 2; // pixels
const [BATCH, MOST_ASKING, MOST_KEPT] = [48, 2, 4000];

/** The thumbnails of one study. They are fetched when they are first drawn, and those unused longest go. */
export class Thumbnails {
  /** @type {Map<number, ImageBitmap | null>} In order of use. Null is on its way. */
  #kept = new Map();
  #asking = 0;
  #failedAt = -Infinity;
  /** Rises as thumbnails arrive. */
  version = 0;

  /** @param {string} study */
  constructor(study) {
    this.study = study;
  }

  /** A larger one, for the tip. @param {number} point */
  large(point) {
    const src = `${facts.root}_reseed/study/${this.study}/picture/${point}?large`;
    return el("img.picture.large", { src, alt: "" });
  }

  /** Those of the points that have come. Only what is wanted now is asked for. @param {number[]} points */
  of(points) {
    const wanted = points.filter((point) => !this.#kept.has(point));
    while (wanted.length && this.#asking < MOST_ASKING && performance.now() > this.#failedAt + 2000)
      this.#fetch(wanted.splice(0, BATCH));
    return points.map((point) => {
      const bitmap = this.#kept.get(point);
      if (bitmap && this.#kept.delete(point)) this.#kept.set(point, bitmap);
      return bitmap;
    });
  }

  /** @param {number[]} points */
  async #fetch(points) {
    this.#asking += 1;
    for (const point of points) this.#kept.set(point, null);
    try {
      const { urls, faults } = await ask(`study/${this.study}/pictures?point=${points.join("&point=")}`);
      const bitmaps = await Promise.all(urls.map(bitmapOf));
      points.forEach((point, i) => this.#kept.set(point, bitmaps[i]));
      if (faults && faults !== local.get().pictureFaults) local.set({ pictureFaults: faults });
    } catch {
      for (const point of points) this.#kept.delete(point); // the page's panels say what is wrong
      return void (this.#failedAt = performance.now());
    } finally {
      this.#asking -= 1;
    }
    for (const point of this.#kept.keys()) if (this.#kept.size > MOST_KEPT) this.#kept.delete(point);
    this.version += 1;
    arrived.emit();
  }
}

/** At its size on the screen, so that drawing it is a plain copy. @param {string} url */
async function bitmapOf(url) {
  const blob = new Blob([Uint8Array.from(atob(url.split(",")[1]), (letter) => letter.charCodeAt(0))]);
  const full = await createImageBitmap(blob);
  const scale = ((SIZE - 2 * BORDER) * devicePixelRatio) / Math.max(full.width, full.height);
  const [resizeWidth, resizeHeight] = [full.width, full.height].map((side) => Math.ceil(side * scale));
  return createImageBitmap(full, { resizeWidth, resizeHeight, resizeQuality: "high" });
}

/** @type {WeakMap<object, {placed: ReturnType<typeof spread>, selection?: number[], lit?: Set<number>}>} */
export const lastDrawn = new WeakMap();

/**
 * Those that were drawn last time stay, so nothing flickers in a pan. Each is framed in its point's colour.
 * Returns a function that finds the point whose picture is at a spot, or nothing if none are drawn.
 * @param {Surface} surface
 * @param {Picture} picture @returns {((spot: Spot) => number | undefined) | undefined}
 */
export function drawPictures({ context, frame, room }, { map, paint, selection, thumbnails }) {
  if (!thumbnails) return void lastDrawn.delete(context);
  const last = lastDrawn.get(context);
  const same = last && last.selection === selection;
  const lit = same ? last.lit : selection && new Set(selection);
  const before = last?.placed.map(({ point }) => point) ?? [];
  const first = lit ? [...before.filter((point) => lit.has(point)), ...lit, ...before] : before;
  const placed = spread(map, frame, first, (...box) => room.claim(...box));
  lastDrawn.set(context, { placed, selection, lit });
  const [bitmaps, ratio] = [thumbnails.of(placed.map(({ point }) => point)), devicePixelRatio];
  const [border, blank] = [Math.round(BORDER * ratio), (SIZE - 2 * BORDER) * ratio];
  context.save();
  context.resetTransform();
  placed.forEach(({ point, at }, i) => {
    const [bitmap, { width, height }] = [bitmaps[i], bitmaps[i] ?? { width: blank, height: blank }];
    const [x, y] = [Math.round(at[0] * ratio - width / 2), Math.round(at[1] * ratio - height / 2)];
    context.globalAlpha = bitmap ? 1 : 0.25;
    context.fillStyle = lit?.has(point) ? css("lit") : paint.swatches[paint.codes[point]].color;
    context.fillRect(x - border, y - border, width + 2 * border, height + 2 * border);
    if (bitmap) context.drawImage(bitmap, x, y);
    if (!lit || lit.size < 2 || lit.has(point)) return;
    Object.assign(context, { globalAlpha: 0.55, fillStyle: css("surface") });
    context.fillRect(x - border, y - border, width + 2 * border, height + 2 * border);
  });
  context.restore();
  if (!placed.length) return undefined;
  return ([x, y]) =>
    placed.find(({ at }) => Math.max(Math.abs(at[0] - x), Math.abs(at[1] - y)) <= SIZE / 2)?.point;
}
