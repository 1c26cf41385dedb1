// Points written straight into pixels. That is quick at any number of points, and needs no GPU.
import { freshContext } from "reseed/lib/dom.js";

const SHIFTS = 3; // places within a pixel, on each axis, at which a dot can be centred
const FULL_SIZE = 560; // pixels
const MOST_DOTS = 100000; // in view; more would only pile up, and are drawn as their density
const DEPTHS = [-0.8, -0.4, 0, 0.4, 0.8];
/** @type {Record<string, number[]>} Markers of radius 1 around the origin, shaped like Plotly's. */
const CORNERS = {
  square: [-1, -1, 1, -1, 1, 1, -1, 1],
  diamond: [0, -1.3, 1.3, 0, 0, 1.3, -1.3, 0],
  "triangle-up": [0, -1, 1.15, 0.5, -1.15, 0.5],
  "triangle-down": [0, 1, 1.15, -0.5, -1.15, -0.5],
};
/** @type {Record<string, number[]>} Pairs of a stroke's end and, through the origin, its start. */
const STROKES = { x: [0.7, 0.7, 0.7, -0.7], cross: [1.2, 0, 0, 1.2] };
const scratch = /** @type {CanvasRenderingContext2D} */ (
  document.createElement("canvas").getContext("2d", { willReadFrequently: true })
);
/** @type {Record<string, Int32Array[]>} */
const stamps = {};
/** @type {Record<string, Uint8ClampedArray>} */
const channels = {};

/**
 * Dots shrink as points grow many, and on a small map. Zooming in lets them grow again.
 * @param {number} n @param {{width: number, height: number, magnified?: number}} size
 */
export function dotSize(n, { width, height, magnified = 1 }) {
  const full = Math.max(2, Math.min(9, 220 * Math.sqrt(Math.max(1, magnified) / n)));
  return Math.max(Math.min(full, 3.5), full * Math.min(1, Math.min(width, height) / FULL_SIZE));
}

/** @param {string} symbol */
function drawSymbol(symbol) {
  const [corners, strokes] = [CORNERS[symbol], STROKES[symbol]];
  scratch.beginPath();
  scratch.lineWidth = symbol === "x" ? 0.65 : 0.75;
  for (let i = 0; i < strokes?.length; i += 2) {
    scratch.moveTo(-strokes[i], -strokes[i + 1]);
    scratch.lineTo(strokes[i], strokes[i + 1]);
  }
  if (strokes) return scratch.stroke();
  if (!corners) scratch.arc(0, 0, 1, 0, 2 * Math.PI);
  for (let i = 0; i < corners?.length; i += 2) scratch.lineTo(corners[i], corners[i + 1]);
  scratch.fill();
}

/** For each shift, the pixels that a marker covers, as runs of (right, down, opacity). @param {string} symbol @param {number} radius */
function makeStamps(symbol, radius) {
  const reach = Math.ceil(1.3 * radius);
  const side = 2 * reach + 1;
  return Array.from({ length: SHIFTS ** 2 }, (_, shift) => {
    scratch.canvas.width = scratch.canvas.height = side;
    const [x, y] = [shift % SHIFTS, Math.floor(shift / SHIFTS)].map((k) => reach + (k + 0.5) / SHIFTS);
    scratch.setTransform(radius, 0, 0, radius, x, y);
    drawSymbol(symbol);
    const { data } = scratch.getImageData(0, 0, side, side);
    const runs = [];
    for (let i = 0; i < side * side; i++)
      if (data[4 * i + 3] > 8) runs.push((i % side) - reach, Math.floor(i / side) - reach, data[4 * i + 3]);
    return Int32Array.from(runs);
  });
}

/** @param {string} color */
function readChannels(color) {
  scratch.canvas.width = scratch.canvas.height = 1;
  scratch.fillStyle = color;
  scratch.fillRect(0, 0, 1, 1);
  return scratch.getImageData(0, 0, 1, 1).data;
}

/** @param {ImageData} image @param {Points} map @param {Frame} frame @param {Layer} layer */
function stampAll({ data, width, height }, { x, y }, { toX, toY }, layer) {
  const { points, color, symbol = "circle", size, every = 1, alpha = 1 } = layer;
  const [ratio, radius] = [devicePixelRatio, Math.round(2 * size * devicePixelRatio) / 4];
  const shifted = (stamps[`${symbol} ${radius}`] ??= makeStamps(symbol, radius));
  const [red, green, blue] = (channels[color] ??= readChannels(color));
  const [pixels, [solid]] = [data, Uint8Array.of(red, green, blue, 255)].map(
    ({ buffer }) => new Int32Array(buffer),
  );
  const [left, top] = [toX(0) * ratio, toY(0) * ratio];
  const [perX, perY] = [toX(1) * ratio - left, toY(1) * ratio - top];
  for (let k = 0; k < points.length; k += every) {
    const across = left + perX * x[points[k]];
    const down = top + perY * y[points[k]];
    if (!(across >= 0 && down >= 0 && across < width && down < height)) continue;
    const runs =
      shifted[(((across - (across | 0)) * SHIFTS) | 0) + SHIFTS * (((down - (down | 0)) * SHIFTS) | 0)];
    for (let i = 0; i < runs.length; i += 3) {
      const column = (across | 0) + runs[i];
      const row = (down | 0) + runs[i + 1];
      if (column < 0 || row < 0 || column >= width || row >= height) continue;
      const pixel = row * width + column;
      if (pixels[pixel] === solid) continue; // as most are, where points pile up
      const at = 4 * pixel;
      const over = runs[i + 2] * alpha;
      const cover = over + (data[at + 3] * (255 - over)) / 255;
      if (!data[at + 3] || over > 254) pixels[pixel] = solid;
      else if (data[at] !== red || data[at + 1] !== green || data[at + 2] !== blue) {
        data[at] += (over / cover) * (red - data[at]);
        data[at + 1] += (over / cover) * (green - data[at + 1]);
        data[at + 2] += (over / cover) * (blue - data[at + 2]);
      }
      data[at + 3] = cover > 250 ? 255 : cover;
    }
  }
}

/**
 * Each pixel in the mean colour of its points, and the stronger the more they are. Says whether there were enough.
 * @param {ImageData} image @param {Points} map @param {Frame} frame @param {Layer[]} layers
 */
function shadeAll({ data, width, height }, { x, y }, { toX, toY }, layers) {
  if (layers.reduce((sum, { points, every = 1 }) => sum + points.length / every, 0) <= MOST_DOTS)
    return false;
  const [ratio, side] = [devicePixelRatio, Math.ceil(devicePixelRatio)];
  const [columns, rows] = [Math.ceil(width / side), Math.ceil(height / side)];
  const [left, top] = [toX(0), toY(0)].map((at) => (at * ratio) / side);
  const [perX, perY] = [(toX(1) * ratio) / side - left, (toY(1) * ratio) / side - top];
  const sums = new Uint32Array(4 * columns * rows);
  let [seen, filled] = [0, 0];
  for (const { points, color } of layers) {
    const [red, green, blue] = (channels[color] ??= readChannels(color));
    for (let k = 0; k < points.length; k++) {
      const across = left + perX * x[points[k]];
      const down = top + perY * y[points[k]];
      if (!(across >= 0 && down >= 0 && across < columns && down < rows)) continue;
      const at = 4 * ((down | 0) * columns + (across | 0));
      sums[at] += red;
      sums[at + 1] += green;
      sums[at + 2] += blue;
      if (!sums[at + 3]++) filled++;
      seen++;
    }
  }
  if (seen <= MOST_DOTS) return false;
  const [usual, spills] = [seen / filled, [4, 4 * columns, 4 * columns + 4]];
  for (let row = 0, to = 0; row < height; row++)
    for (let column = 0; column < width; column++, to += 4) {
      let at = 4 * (((row / side) | 0) * columns + ((column / side) | 0));
      // A pile spills right and down into empty pixels, or a small, tight cluster would be one pixel.
      for (let i = 0, own = at; i < spills.length && !sums[at + 3]; i++)
        if (own >= spills[i] && sums[own - spills[i] + 3] > usual) at = own - spills[i];
      const count = sums[at + 3];
      if (!count) continue;
      for (let channel = 0; channel < 3; channel++) data[to + channel] = sums[at + channel] / count;
      data[to + 3] = 70 + (200 * count) / (count + usual / 2);
    }
  return true;
}

/**
 * Fill a canvas with layers, the first at the bottom.
 * @param {HTMLCanvasElement} canvas @param {Points} map @param {Frame} frame @param {Layer[]} layers
 */
export function drawDots(canvas, map, frame, layers) {
  const context = freshContext(canvas, frame);
  const image = context.createImageData(canvas.width, canvas.height);
  if (!shadeAll(image, map, frame, layers)) for (const layer of layers) stampAll(image, map, frame, layer);
  context.putImageData(image, 0, 0);
  return canvas;
}

/**
 * A paint as layers. With depths, far points come first, smaller and fainter.
 * @param {Paint} paint @param {number} size @param {Float32Array} [depth] @returns {Layer[]}
 */
export function paintLayers({ groups, swatches }, size, depth) {
  const layers = groups.map((points, code) => ({ ...swatches[code], points, size }));
  if (!depth) return layers;
  return DEPTHS.flatMap((middle, band) =>
    layers.map((layer) => ({
      ...layer,
      points: layer.points.filter((point) => Math.floor((depth[point] + 1) * 2.499) === band),
      size: size * (0.9 + 0.4 * middle),
      alpha: 0.72 + 0.28 * middle,
    })),
  );
}
