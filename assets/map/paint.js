// How each point is drawn: by its cluster, or by a column. `present/paint.py` chooses every colour and shape.
import { css, el, theme } from "reseed/lib/dom.js";
import { shorten } from "reseed/lib/text.js";

/** @param {Color} color */
export const themed = ([light, dark]) => (theme() === "dark" ? dark : light);

/**
 * The clusters, each with the `tint` that stands for it under this paint. Beside a legend, that is the colour
 * of most of its points, or none.
 * @param {Cluster[] | undefined} clusters @param {Paint} paint
 */
export const tinted = (clusters, { codes, swatches, legend }, colorAll = false) =>
  clusters?.map((cluster) => {
    if (!legend) return { ...cluster, tint: themed(colorAll ? cluster.fullColor : cluster.color) };
    const counts = swatches.map(() => 0);
    for (const point of cluster.members) counts[codes[point]] += 1;
    const code = counts.findIndex((count) => 2 * count > cluster.members.length);
    return { ...cluster, tint: code > 0 ? swatches[code].color : css("point-flagged") };
  });

/** Python stacks the clusters so that the last one to hold a point owns it. @param {Cluster[] | undefined} clusters @param {number} point */
export const clusterOf = (clusters, point) => clusters?.findLast(({ members }) => members.includes(point));

/** @param {Omit<Paint, "groups">} paint @returns {Paint} */
function grouped(paint) {
  const groups = paint.swatches.map(() => /** @type {number[]} */ ([]));
  paint.codes.forEach((code, point) => groups[code].push(point));
  return { ...paint, groups };
}

/** @param {number} n @param {Cluster[]} clusters */
export function clusterPaint(n, clusters = [], colorAll = false) {
  const codes = new Uint16Array(n);
  /** @type {Swatch[]} */
  const swatches = [{ color: css(clusters.length ? "point-loose" : "point-flagged") }];
  /** @param {string} color @param {string} symbol */
  const codeOf = (color, symbol) => {
    const code = swatches.findIndex((other) => other.color === color && other.symbol === symbol);
    return code < 0 ? swatches.push({ color, symbol }) - 1 : code;
  };
  for (const { symbol, members, ...cluster } of clusters) {
    const code = codeOf(themed(colorAll ? cluster.fullColor : cluster.color), symbol);
    for (const point of members) codes[point] = code;
  }
  // New rows lie on top, in a darker shade. Those in no group are novel.
  const firstNew = clusters[0]?.firstNew ?? n;
  if (firstNew < n) codes.fill(codeOf(css("text"), "cross"), firstNew);
  for (const { ink, members } of firstNew < n ? clusters : []) {
    const code = codeOf(themed(ink), "diamond");
    for (const point of members) if (point >= firstNew) codes[point] = code;
  }
  return grouped({ codes, swatches });
}

/** A row's value, for the tip. @param {Column} column @param {number} point */
function describe({ categories, codes, values, unit }, point) {
  const value = values?.[point] ?? null;
  if (value === null) return codes && categories?.[codes[point]];
  if (unit === "date")
    return new Date(1000 * value)
      .toISOString()
      .replace(/(T00:00:00)?\.\d+Z/, "")
      .replace("T", " ");
  const digits = { maximumSignificantDigits: Math.abs(value) < 100 ? 3 : 7 };
  return value.toLocaleString("en", unit === "share" ? { style: "percent" } : digits);
}

/** @param {Column} column */
export function columnPaint(column) {
  const swatches = column.swatches.map((swatch) => ({ ...swatch, color: themed(swatch.color) }));
  const [rest, ...steps] = swatches;
  return grouped({
    title: column.title,
    codes: Uint16Array.from(atob(column.painted), (letter) => letter.charCodeAt(0)),
    swatches,
    legend: column.ends ? undefined : [...steps, rest].filter(({ label }) => label),
    ramp: column.ends && { steps, low: column.ends[0], high: column.ends[1] },
    describe: (point) => describe(column, point),
  });
}

/** The legend's elements. @param {Paint} paint @param {(points: number[]) => void} onPick For a click on a category. */
export function legendOf({ title, ramp, legend = [], groups, swatches }, onPick) {
  /** @param {Swatch} swatch */
  const chip = ({ color, symbol = "circle" }) => el(`i.chip.${symbol}`, { style: `background:${color}` });
  const entries = legend.map((swatch) => {
    const onclick = () => onPick(groups[swatches.indexOf(swatch)]);
    return el(
      "button.quiet",
      { onclick, title: swatch.label },
      chip(swatch),
      shorten(swatch.label ?? "", 22),
    );
  });
  return [
    title && el("b", {}, shorten(title, 40)),
    ...entries,
    ramp && el("span.ramp", {}, ramp.low, el("span", {}, ramp.steps.map(chip)), ramp.high),
  ];
}
