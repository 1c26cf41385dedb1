// Points written straight into pixels. That is quick at any number of points, and needs no GPU.
"use strict";
{
  const R = (window.Reseed ??= {});
  const SHIFTS = 3; // places within a pixel, on each axis, at which a dot can be centred
  const CORNERS = {
    square: [-1, -1, 1, -1, 1, 1, -1, 1],
    diamond: [0, -1.3, 1.3, 0, 0, 1.3, -1.3, 0],
    "triangle-up": [0, -1, 1.15, 0.5, -1.15, 0.5],
  };
  const scratch = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  const [stamps, channels] = [new Map(), new Map()];

  /** A marker of radius 1 around the origin, shaped like Plotly's of that name. */
  function drawSymbol(symbol) {
    scratch.beginPath();
    if (symbol === "x") {
      for (const side of [-0.7, 0.7]) {
        scratch.moveTo(-0.7, -side);
        scratch.lineTo(0.7, side);
      }
      scratch.lineWidth = 0.75;
      return scratch.stroke();
    }
    const corners = CORNERS[symbol];
    if (!corners) scratch.arc(0, 0, 1, 0, 2 * Math.PI);
    for (let i = 0; i < corners?.length; i += 2) scratch.lineTo(corners[i], corners[i + 1]);
    scratch.fill();
  }

  /** For each shift, the pixels that a marker covers, as runs of (right, down, opacity). */
  function stampsOf(symbol, radius) {
    const key = `${symbol} ${radius}`;
    if (stamps.has(key)) return stamps.get(key);
    const reach = Math.ceil(1.3 * radius);
    const side = 2 * reach + 1;
    const shifted = Array.from({ length: SHIFTS ** 2 }, (_, shift) => {
      scratch.canvas.width = scratch.canvas.height = side;
      const centre = [shift % SHIFTS, Math.floor(shift / SHIFTS)].map((k) => reach + (k + 0.5) / SHIFTS);
      scratch.setTransform(radius, 0, 0, radius, ...centre);
      drawSymbol(symbol);
      const { data } = scratch.getImageData(0, 0, side, side);
      const runs = [];
      for (let i = 0; i < side * side; i++) {
        if (data[4 * i + 3] > 8) runs.push((i % side) - reach, Math.floor(i / side) - reach, data[4 * i + 3]);
      }
      return Int32Array.from(runs);
    });
    stamps.set(key, shifted);
    return shifted;
  }

  function channelsOf(color) {
    if (channels.has(color)) return channels.get(color);
    scratch.canvas.width = scratch.canvas.height = 1;
    scratch.fillStyle = color;
    scratch.fillRect(0, 0, 1, 1);
    return channels.set(color, scratch.getImageData(0, 0, 1, 1).data).get(color);
  }

  function stampAll(
    { data, width, height },
    { x, y },
    { toX, toY },
    { points, color, symbol, size, every = 1 },
  ) {
    const ratio = devicePixelRatio;
    const shifted = stampsOf(symbol ?? "circle", Math.round(2 * size * ratio) / 4);
    const [red, green, blue] = channelsOf(color);
    for (let k = 0; k < points.length; k += every) {
      const [across, down] = [toX(x[points[k]]) * ratio, toY(y[points[k]]) * ratio];
      if (!(across >= 0 && down >= 0 && across < width && down < height)) continue;
      const runs = shifted[(((across % 1) * SHIFTS) | 0) + SHIFTS * (((down % 1) * SHIFTS) | 0)];
      for (let i = 0; i < runs.length; i += 3) {
        const column = (across | 0) + runs[i];
        const row = (down | 0) + runs[i + 1];
        if (column < 0 || row < 0 || column >= width || row >= height) continue;
        const at = 4 * (row * width + column);
        const over = runs[i + 2];
        const under = (data[at + 3] * (255 - over)) / 255;
        const share = over / (over + under);
        data[at] += share * (red - data[at]);
        data[at + 1] += share * (green - data[at + 1]);
        data[at + 2] += share * (blue - data[at + 2]);
        data[at + 3] = over + under;
      }
    }
  }

  /** Fill a canvas with layers of {points, color, size, symbol}, the first at the bottom. `every` thins one. */
  R.drawDots = (canvas, map, frame, layers) => {
    const context = R.freshContext(canvas, frame.width, frame.height);
    const image = context.createImageData(canvas.width, canvas.height);
    for (const layer of layers) stampAll(image, map, frame, layer);
    context.putImageData(image, 0, 0);
    return canvas;
  };

  /** A paint as layers of dots of one size. */
  R.paintLayers = (paint, size) =>
    R.paintGroups(paint).map((points, code) => ({ ...paint.swatches[code], points, size }));
}
