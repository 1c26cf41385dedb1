// The groups' names on a map: how each can be written, and writing it with a halo.
import { css } from "reseed/lib/dom.js";
import { shorten } from "reseed/lib/text.js";
import { themed } from "reseed/map/paint.js";
import { Placer } from "reseed/map/placing.js";

const MOST_LETTERS = 44;
const WIDEST = 9; // times the size of the type; a wider line is better broken
const SMALLEST = 11; // pixels
const LEADING = 1.12;
const FULL_SIZE = 700; // pixels; on a smaller map the type shrinks
const MOST_NAMES = 150;
/** Weight and slant tell the verdicts apart, as do the signs, where colour does not. */
const STYLES = { distinct: "700", blended: "400", unsupported: "italic 400", checking: "italic 400" };

/** @typedef {import("reseed/map/placing.js").Shape & {lines: string[], size: number, font: string}} Wording */
/** @typedef {{cluster: Cluster, shape: Wording, at: Spot, anchor: Spot}} Name `anchor` is `at` in the map's units. */

/** The words in so many lines, of which the longest is as short as it can be. @param {string[]} words @param {number} count @returns {string[]} */
function broken(words, count) {
  if (count === 1) return [words.join(" ")];
  /** @param {string[]} lines */
  const longest = (lines) => Math.max(...lines.map(({ length }) => length));
  return words
    .slice(count - 1)
    .map((_, i) => [words.slice(0, i + 1).join(" "), ...broken(words.slice(i + 1), count - 1)])
    .reduce((best, lines) => (longest(lines) < longest(best) ? lines : best));
}

/**
 * The ways to write a name, from the best down: on more lines, smaller, cut short, and the sign alone.
 * @param {CanvasRenderingContext2D} context @param {Cluster} cluster @param {number} usual The size of its type.
 */
function wordings(context, { name, sign, kind }, usual) {
  const [first = "", ...rest] = shorten(name, MOST_LETTERS).trim().split(/\s+/);
  const words = [`${sign} ${first}`, ...rest];
  /** @param {string[]} lines @param {number} size @param {number} cost @returns {Wording} */
  const wording = (lines, size, cost) => {
    const font = (context.font = `${STYLES[kind]} ${size}px ${css("font")}`);
    const width = Math.max(...lines.map((line) => context.measureText(line).width)) + 2;
    const tooWide = Math.max(0, width / size / WIDEST - 1);
    return { lines, size, font, width, height: lines.length * size * LEADING, cost: cost + 2 * tooWide };
  };
  const sizes = [...new Set([usual, Math.max(SMALLEST, usual - 2), SMALLEST])];
  const whole = sizes.flatMap((size, smaller) =>
    [0, 0.15, 0.8]
      .slice(0, words.length)
      .map((cost, more) => wording(broken(words, more + 1), size, cost + 0.9 * smaller)),
  );
  const cut =
    rest.length > 1 || name.length > 14 ? [wording([`${sign} ${shorten(name, 12)}`], SMALLEST, 8)] : [];
  const alone = kind === "distinct" ? [wording([sign], SMALLEST + 1, 16)] : [];
  return [...whole, ...cut, ...alone].sort((a, b) => a.cost - b.cost);
}

/** For clusters that later ones may lie over, the points that still show as theirs. @param {Cluster[]} clusters @param {number} n */
function uncoveredPoints(clusters, n) {
  const [found, covered] = [/** @type {Map<Cluster, number[]>} */ (new Map()), new Uint8Array(n)];
  if (clusters.reduce((sum, { members }) => sum + members.length, 0) <= n) return found;
  for (const cluster of clusters.toReversed()) {
    const own = cluster.members.filter((point) => !covered[point]);
    for (const point of own) covered[point] = 1;
    found.set(cluster, own);
  }
  return found;
}

/**
 * Find places for the names of the groups, distinct and large ones first, and then for those of their parts.
 * @param {Surface} surface @param {Picture} picture
 * @param {Name[]} before Those that are to stay where they were, as far as they can.
 */
export function placeNames({ context, frame, room }, { map, clusters = [], parts = [], clumps }, before) {
  /** @param {Cluster[]} all */
  const ranked = (all) =>
    all
      .filter(({ kind, named }) => named && kind !== "checking" && !(clumps && kind === "unsupported"))
      .sort(
        (a, b) => +(b.kind === "distinct") - +(a.kind === "distinct") || b.members.length - a.members.length,
      )
      .slice(0, MOST_NAMES);
  const wanted = [...ranked(clusters), ...ranked(parts)];
  if (!wanted.length) return [];
  const uncovered = uncoveredPoints(clusters, map.x.length);
  const placer = new Placer(map, frame, room);
  const scale = Math.max(0.75, Math.min(1.15, Math.min(frame.width, frame.height) / FULL_SIZE));
  const [left, top, unit] = [frame.toX(0), frame.toY(0), frame.toX(1) - frame.toX(0)];
  const anchors = new Map(before.map(({ cluster, anchor }) => [cluster.rows, anchor]));
  return wanted.flatMap((cluster) => {
    const share = Math.min(1, (8 * cluster.members.length) / map.x.length);
    const size = parts.includes(cluster)
      ? 12
      : Math.round(scale * (11 + 5 * Math.sqrt(share) + 2 * +!!parts.length));
    const anchor = anchors.get(cluster.rows);
    const last = anchor && /** @type {Spot} */ ([frame.toX(anchor[0]), frame.toY(anchor[1])]);
    const found = placer.place(
      uncovered.get(cluster) ?? cluster.members,
      wordings(context, cluster, Math.max(SMALLEST, size)),
      last,
    );
    if (!found) return [];
    const now = /** @type {Spot} */ ([(found.at[0] - left) / unit, (top - found.at[1]) / unit]);
    // A name that has hardly moved keeps its anchor, or it would creep by a rounding error in each frame.
    const stayed = last && Math.hypot(last[0] - found.at[0], last[1] - found.at[1]) < 4;
    return [{ cluster, ...found, anchor: stayed ? anchor : now }];
  });
}

/** Beside a selection, the other groups' names fade. @param {CanvasRenderingContext2D} context @param {Name[]} names @param {Picture} picture */
export function drawNames(context, names, { paint, selection, chosen }) {
  context.save();
  Object.assign(context, { textAlign: "center", lineJoin: "round", strokeStyle: css("surface") });
  for (const { cluster, shape, at } of names) {
    const faded = selection && selection.length > 1 && cluster !== chosen;
    const ink = paint.title || cluster === chosen ? css("text") : themed(cluster.ink);
    Object.assign(context, { font: shape.font, fillStyle: ink, lineWidth: 0.42 * shape.size });
    /** @param {number} line */
    const y = (line) => at[1] + (line - (shape.lines.length - 1) / 2) * shape.size * LEADING + 0.5;
    context.globalAlpha = 0.92;
    shape.lines.forEach((text, line) => context.strokeText(text, at[0], y(line)));
    context.globalAlpha = faded ? 0.55 : 1;
    shape.lines.forEach((text, line) => context.fillText(text, at[0], y(line)));
  }
  context.restore();
}
