// Plane geometry for maps, lassos and labels.

/**
 * Rows of numbers as a map, centred and scaled alike on all axes to fit within -1 and 1.
 * @param {ArrayLike<number>} numbers @param {boolean} withZero Whether to keep the origin in view.
 * @returns {Points}
 */
export function fitted(numbers, dimensions = 2, withZero = false) {
  const axes = Array.from({ length: dimensions }, (_, axis) => {
    const values = new Float32Array(numbers.length / dimensions);
    let [low, high] = withZero ? [0, 0] : [Infinity, -Infinity];
    for (let i = 0; i < values.length; i++) {
      const value = (values[i] = numbers[i * dimensions + axis]);
      [low, high] = [Math.min(low, value), Math.max(high, value)];
    }
    return { values, middle: (low + high) / 2, reach: (high - low) / 2 };
  });
  const scale = Math.max(...axes.map(({ reach }) => reach)) || 1;
  const [x, y, z] = axes.map(({ values, middle }) => values.map((value) => (value - middle) / scale));
  return { x, y, z, scale, centre: axes.map(({ middle }) => middle) };
}

/** At most so many of the items, evenly spaced. @template T @param {T[]} items */
export function spaced(items, most = 200) {
  if (items.length <= most) return items;
  return Array.from({ length: most }, (_, i) => items[Math.floor((i * items.length) / most)]);
}

/** @param {number[]} values */
export const median = (values) => Float64Array.from(values).sort()[values.length >> 1];

/** @param {Spot[]} polygon @param {number} x @param {number} y */
function isInside(polygon, x, y) {
  let inside = false;
  for (let i = 0, j = polygon.length - 1; i < polygon.length; j = i++) {
    const [a, b] = [polygon[i], polygon[j]];
    if (a[1] > y !== b[1] > y && x < ((b[0] - a[0]) * (y - a[1])) / (b[1] - a[1]) + a[0]) inside = !inside;
  }
  return inside;
}

/** The points inside a path on the screen. @param {Points} map @param {Frame} frame @param {Spot[]} path */
export function enclosed({ x, y }, { toX, toY }, path) {
  const polygon = path.filter((_, i) => i % Math.ceil(path.length / 120) === 0);
  const [[left, right], [top, bottom]] = [0, 1]
    .map((axis) => polygon.map((corner) => corner[axis]))
    .map((values) => [Math.min(...values), Math.max(...values)]);
  const inside = [];
  for (let i = 0; i < x.length; i++) {
    const px = toX(x[i]);
    const py = toY(y[i]);
    if (px >= left && px <= right && py >= top && py <= bottom && isInside(polygon, px, py)) inside.push(i);
  }
  return inside;
}

/** @param {Points} map @param {Frame} frame @param {Spot} spot @param {number} reach In pixels. */
export function nearest({ x, y }, { toX, toY }, [px, py], reach) {
  let best = null;
  for (let i = 0, least = reach ** 2; i < x.length; i++) {
    const square = (toX(x[i]) - px) ** 2 + (toY(y[i]) - py) ** 2;
    if (square < least) [best, least] = [i, square];
  }
  return best;
}

export const CELL = 4; // pixels

/** Room for labels that do not collide. */
export class Room {
  /** @param {{width: number, height: number}} size */
  constructor({ width, height }) {
    this.width = width;
    this.height = height;
    this.columns = Math.ceil(width / CELL) + 1;
    this.taken = new Uint8Array(this.columns * (Math.ceil(height / CELL) + 1));
  }

  /** For trying labels out. */
  copy() {
    return Object.assign(new Room(this), { taken: this.taken.slice() });
  }

  /**
   * Whether a box is in view, and it and the margin around it are not taken.
   * @param {number} left @param {number} top @param {number} w @param {number} h
   */
  isFree(left, top, w, h, margin = 0) {
    if (left < 0 || top < 0 || left + w > this.width || top + h > this.height) return false;
    const from = Math.floor(Math.max(0, left - margin) / CELL);
    const to = Math.min(this.width, left + w + margin) / CELL;
    for (let row = Math.floor(Math.max(0, top - margin) / CELL); row * CELL <= top + h + margin; row++)
      for (let column = from; column <= to; column++)
        if (this.taken[row * this.columns + column]) return false;
    return true;
  }

  /**
   * Take a box if it is free, and say whether it was.
   * @param {number} left @param {number} top @param {number} w @param {number} h
   */
  claim(left, top, w, h, margin = 0) {
    if (!this.isFree(left, top, w, h, margin)) return false;
    const [from, to] = [left, left + w].map((x) => Math.floor(x / CELL));
    for (let row = Math.floor(top / CELL); row * CELL <= top + h; row++)
      this.taken.fill(1, row * this.columns + from, row * this.columns + to + 1);
    return true;
  }
}
