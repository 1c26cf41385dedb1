// The shape of a group of points: a contour of their density, which follows bends and leaves out strays.
import { median, spaced } from "reseed/map/geometry.js";

const MOST_POINTS = 1500; // enough to show any group's shape
const [FINEST, COARSEST] = [0.018, 0.055]; // widths of the blur, on a map that spans -1 to 1
const STEPS = 1.5; // cells of the grid in one width of the blur
const REACH = 5; // cells; further from a point, its blur is nothing
const LEVEL = 0.42; // of the density inside the group
const LEAST_AREA = 0.06; // of the largest piece; a smaller piece is a few strays

/** @type {WeakMap<object, WeakMap<number[], Spot[][]>>} By map, and then by the points. */
const known = new WeakMap();

/**
 * Closed loops around the points, in the map's coordinates: one for each piece of the group.
 * @param {Pick<Points, "x" | "y">} map @param {number[]} points @returns {Spot[][]}
 */
export function outlineOf(map, points) {
  const ofMap = known.get(map) ?? new WeakMap();
  if (!ofMap.has(points)) {
    const spots = spaced(points, MOST_POINTS).map((i) => /** @type {Spot} */ ([map.x[i], map.y[i]]));
    known.set(map, ofMap.set(points, spots.length ? loopsAround(spots) : []));
  }
  return /** @type {Spot[][]} */ (ofMap.get(points));
}

/** The usual distance from a point to its third nearest, so that the blur joins them. @param {Spot[]} spots */
function blurFor(spots) {
  const thirds = spaced(spots, 25).map(([x, y]) => {
    const squares = Float32Array.from(spots, ([a, b]) => (a - x) ** 2 + (b - y) ** 2).sort();
    return Math.sqrt(squares[Math.min(3, spots.length - 1)]);
  });
  return Math.max(FINEST, Math.min(COARSEST, median(thirds)));
}

/** @param {Spot[]} spots */
function loopsAround(spots) {
  const cell = blurFor(spots) / STEPS;
  const [[left, columns], [bottom, rows]] = [0, 1].map((axis) => {
    const values = spots.map((spot) => spot[axis]);
    const low = Math.min(...values) - (REACH + 2) * cell;
    return [low, Math.ceil((Math.max(...values) - low) / cell) + REACH + 3];
  });
  const places = spots.map(([x, y]) => [(x - left) / cell, (y - bottom) / cell]);
  /** @param {(x: number, y: number) => number} weightAt */
  function blurred(weightAt) {
    const sums = new Float32Array(columns * rows);
    for (const [x, y] of places) {
      const weight = weightAt(x, y);
      for (let row = Math.ceil(y - REACH); row <= y + REACH; row++)
        for (let column = Math.ceil(x - REACH); column <= x + REACH; column++)
          sums[row * columns + column] +=
            weight * Math.exp(-((column - x) ** 2 + (row - y) ** 2) / (2 * STEPS ** 2));
    }
    return sums;
  }
  // A point in a crowd weighs less, so that the outline keeps one distance from thick and thin places alike.
  const crowd = blurred(() => 1);
  const density = blurred((x, y) => 1 / crowd[Math.round(y) * columns + Math.round(x)]);
  const loops = contours(density, columns);
  const areas = loops.map(areaOf); // a hole's is negative
  const least = LEAST_AREA * Math.max(...areas);
  return loops
    .filter((_, i) => areas[i] >= least)
    .map((loop) => loop.map(([x, y]) => /** @type {Spot} */ ([left + x * cell, bottom + y * cell])));
}

/** Positive if the loop runs anticlockwise. @param {Spot[]} loop */
const areaOf = (loop) =>
  loop.reduce((sum, [x, y], i) => {
    const [nextX, nextY] = loop[(i + 1) % loop.length];
    return sum + (x * nextY - nextX * y) / 2;
  }, 0);

/**
 * Marching squares: the loops along which a grid's values cross `LEVEL`, with the higher ones on their left.
 * @param {Float32Array} values Row by row. Those on the border must be low. @param {number} columns
 */
function contours(values, columns) {
  /** @type {Map<number, number>} Edge 2i joins corner i to the one on its right, and 2i + 1 to the one above. */
  const next = new Map();
  for (let i = 0; i < values.length - columns - 1; i++) {
    if (values[i] + values[i + 1] + values[i + columns] + values[i + columns + 1] <= LEVEL) continue;
    const high = [i, i + 1, i + columns + 1, i + columns].map((corner) => values[corner] > LEVEL);
    const edges = [2 * i, 2 * (i + 1) + 1, 2 * (i + columns), 2 * i + 1];
    for (let from = 0; from < 4; from++) {
      if (!high[from] || high[(from + 1) % 4]) continue;
      let to = from + 1;
      while (!high[(to + 1) % 4]) to++;
      next.set(edges[from], edges[to % 4]);
    }
  }
  /** @type {Spot[][]} */
  const loops = [];
  for (const start of next.keys()) {
    /** @type {Spot[]} */
    const loop = [];
    for (let edge = start, after; (after = next.get(edge)) !== undefined; edge = after) {
      next.delete(edge);
      const [corner, up] = [edge >> 1, edge & 1];
      const along = (LEVEL - values[corner]) / (values[corner + (up ? columns : 1)] - values[corner]);
      loop.push([(corner % columns) + along * (1 - up), Math.floor(corner / columns) + along * up]);
    }
    loops.push(loop);
  }
  return loops;
}

/** The outline on the screen, with its corners rounded. @param {Points} map @param {number[]} points @param {Frame} frame */
export function outlinePath(map, points, { toX, toY }) {
  const path = new Path2D();
  for (const loop of outlineOf(map, points)) {
    const corners = loop.map(([x, y]) => [toX(x), toY(y)]);
    /** @param {number} i @returns {Spot} */
    const halfway = (i) => {
      const [[x, y], [nextX, nextY]] = [corners[i], corners[(i + 1) % corners.length]];
      return [(x + nextX) / 2, (y + nextY) / 2];
    };
    path.moveTo(...halfway(corners.length - 1));
    corners.forEach(([x, y], i) => path.quadraticCurveTo(x, y, ...halfway(i)));
    path.closePath();
  }
  return path;
}
