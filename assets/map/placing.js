// Where a group's name stands: on its own points, and off every other point and name.
// `export/placing.py` places the names of a figure in the same way.
import { CELL, median, spaced } from "reseed/map/geometry.js";

const MOST_COUNTED = 30000; // points; of more, an even sample stands for the rest
const STRAYS = 0.05; // other groups' points that a name may cover, for each of its own
const NEAR = 3; // cells around a name, in which most points must be its own
const NEAREST = 20; // points around a name's middle, of which most must be its own
const FURTHEST = 40; // cells from the middle of a group
const MAY_HIDE = 0.25; // of a group's points; a name that hides more is better beside them

/** Each step from a cell to those around it, the shortest first. */
const STEPS = Array.from({ length: (2 * FURTHEST + 1) ** 2 }, (_, i) => {
  const [across, down] = [(i % (2 * FURTHEST + 1)) - FURTHEST, Math.floor(i / (2 * FURTHEST + 1)) - FURTHEST];
  return { length: Math.hypot(across, down), across, down };
}).sort((a, b) => a.length - b.length);

/** @typedef {{width: number, height: number, cost: number}} Shape One way to write a name, and how much worse it is. */
/** @typedef {(left: number, top: number, right: number, bottom: number) => number} Counter Of cells; the last two are outside. */

/** Counts the points in any box, by a table of running sums. @param {Spot[]} cells @returns {Counter} */
function counter(cells) {
  let [x0, y0, x1, y1] = [Infinity, Infinity, -1, -1];
  for (const [x, y] of cells)
    [x0, y0, x1, y1] = [Math.min(x0, x), Math.min(y0, y), Math.max(x1, x), Math.max(y1, y)];
  if (!cells.length) return () => 0;
  const [columns, rows] = [x1 - x0 + 2, y1 - y0 + 2];
  const sums = new Int32Array(columns * rows);
  for (const [x, y] of cells) sums[(y - y0 + 1) * columns + x - x0 + 1] += 1;
  for (let row = 1; row < rows; row++)
    for (let i = row * columns + 1; i < (row + 1) * columns; i++)
      sums[i] += sums[i - 1] + sums[i - columns] - sums[i - columns - 1];
  return (left, top, right, bottom) => {
    if (left > x1 || top > y1 || right <= x0 || bottom <= y0) return 0;
    const from = Math.max(0, left - x0);
    const to = Math.min(columns - 1, right - x0);
    const above = Math.max(0, top - y0) * columns;
    const below = Math.min(rows - 1, bottom - y0) * columns;
    return sums[below + to] - sums[below + from] - sums[above + to] + sums[above + from];
  };
}

/** The middle of a group, or of its densest piece if the middle is thin. @param {Spot[]} cells @param {Counter} own */
function middleOf(cells, own) {
  /** @param {number[]} cell */
  const density = ([x, y]) => own(x - 6, y - 6, x + 7, y + 7);
  const some = spaced(cells, 100);
  const middle = [0, 1].map((axis) => median(some.map((cell) => cell[axis])));
  const densest = some.reduce((best, cell) => (density(cell) > density(best) ? cell : best));
  return 2 * density(middle) >= density(densest) ? middle : densest;
}

/** Finds places for names on one drawing of a map. Those that ask first get the best. */
export class Placer {
  /** @param {Pick<Points, "x" | "y">} map @param {Frame} frame @param {import("reseed/map/geometry.js").Room} room */
  constructor(map, frame, room) {
    this.map = map;
    this.frame = frame;
    this.room = room;
    this.every = Math.ceil(map.x.length / MOST_COUNTED);
    const length = Math.ceil(map.x.length / this.every);
    this.all = counter(this.#cellsOf(Array.from({ length }, (_, i) => i * this.every)));
  }

  /** The cells of those points that are counted and in sight. @param {number[]} points */
  #cellsOf(points) {
    const { map, frame, every } = this;
    /** @type {Spot[]} */
    const cells = [];
    for (const point of points) {
      if (point % every) continue;
      const [x, y] = [frame.toX(map.x[point]), frame.toY(map.y[point])];
      if (x >= 0 && y >= 0 && x < frame.width && y < frame.height)
        cells.push([Math.floor(x / CELL), Math.floor(y / CELL)]);
    }
    return cells;
  }

  /**
   * Whether most of the points nearest to a cell are a group's own. The eye gives a name to those.
   * @param {Counter} own @param {number} count How many to look at. @param {number} x @param {number} y
   */
  #isAmong(own, count, x, y) {
    let half = 1;
    while (half < 2 * FURTHEST && this.all(x - half, y - half, x + half, y + half) < count) half++;
    return (
      3 * own(x - half, y - half, x + half, y + half) > 2 * this.all(x - half, y - half, x + half, y + half)
    );
  }

  /**
   * Take the best free place for a group's name, if there is any.
   * @template {Shape} S @param {number[]} members @param {S[]} shapes The best first.
   * @param {Spot} [last] Where the name stood before the map moved. It stays near there, if it can.
   * @returns {{shape: S, at: Spot} | undefined} `at` is the middle of the name.
   */
  place(members, shapes, last) {
    const cells = this.#cellsOf(members);
    const enough = Math.min(NEAREST, Math.ceil(members.length / this.every));
    if (!cells.length || 2 * cells.length < enough) return undefined; // only a few strays are in sight
    const [own, { all, room }] = [counter(cells), this];
    const [midX, midY] = last?.map((at) => at / CELL) ?? middleOf(cells, own);
    const spread = median(spaced(cells, 100).map(([x, y]) => Math.hypot(x - midX, y - midY)));
    const reach = Math.round(Math.min(FURTHEST, 2 * spread + 10));
    let [best, least] = [/** @type {{shape: S, at: Spot} | undefined} */ (undefined), Infinity];
    for (const shape of shapes) {
      const [w, h] = [shape.width, shape.height].map((side) => Math.ceil(side / CELL));
      const [homeX, homeY] = [Math.round(midX - w / 2), Math.round(midY - h / 2)];
      for (const { length, across, down } of STEPS) {
        let cost = shape.cost + length / (last ? 3 : 5 + spread);
        if (cost >= least || length > Math.SQRT2 * reach) break;
        if (Math.max(across, -across, down, -down) > reach) continue;
        const x = homeX + across;
        const y = homeY + down;
        if (x < 1 || (x + w + 1) * CELL > room.width) continue;
        const hidden = own(x, y, x + w, y + h);
        const strays = all(x, y, x + w, y + h) - hidden;
        if (strays > STRAYS * hidden) continue;
        const ours = own(x - NEAR, y - NEAR, x + w + NEAR, y + h + NEAR);
        if (!ours) continue;
        const theirs = 1 - ours / all(x - NEAR, y - NEAR, x + w + NEAR, y + h + NEAR);
        if (theirs >= 0.5) continue;
        cost += (strays ? 2 : 0) + 3 * theirs + 4 * Math.max(0, hidden / cells.length - MAY_HIDE);
        if (cost >= least || !room.isFree(x * CELL, y * CELL, w * CELL, h * CELL, 2)) continue;
        if (!this.#isAmong(own, Math.min(enough, cells.length), x + (w >> 1), y + (h >> 1))) continue;
        [best, least] = [{ shape, at: [(x + w / 2) * CELL, (y + h / 2) * CELL] }, cost];
      }
    }
    if (!best) return last && this.place(members, shapes);
    const { at, shape } = best;
    room.claim(at[0] - shape.width / 2, at[1] - shape.height / 2, shape.width, shape.height);
    return best;
  }
}
