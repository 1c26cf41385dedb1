// What is drawn over a large map's points: the selection, outlines, the groups' names and the rows' labels.
import { css, el, freshContext } from "reseed/lib/dom.js";
import { shorten } from "reseed/lib/text.js";
import { drawAnnotations } from "reseed/map/annotations.js";
import { dotSize, drawDots } from "reseed/map/dots.js";
import { Room } from "reseed/map/geometry.js";
import { drawNames, placeNames } from "reseed/map/names.js";
import { outlinePath } from "reseed/map/outline.js";
import { drawPictures } from "reseed/map/pictures.js";

const MOST_LABELS = 500; // in sight; with more there is no room for them
const [ROOMY, ROOMY_SELECTION] = [0.6, 0.25]; // shares of the points in sight that must have room for a label
const MOST_RINGED = 1000; // selected points
const DASHES = { distinct: [], blended: [8, 3], unsupported: [3, 3], checking: [1, 4] };

/** @typedef {import("reseed/map/names.js").Name} Name */
/** @typedef {{names: Name[], at: (spot: Spot) => {named?: Cluster, around?: Cluster, pictured?: number}}} Overlay */

/** @param {CanvasRenderingContext2D} context @param {Path2D} path @param {string} color @param {Cluster["kind"]} [kind] */
export function drawOutline(context, path, color, kind = "distinct", lineWidth = 1.5) {
  context.save();
  Object.assign(context, { strokeStyle: color, lineWidth });
  context.setLineDash(DASHES[kind]);
  context.stroke(path);
  context.restore();
}

/** A distinct group lies on a wash of its colour, like an island. A map's own clumps are ringed. @param {Surface} surface @param {Picture} picture */
function drawGround({ context, frame }, { map, paint, clusters = [], clumps = [] }) {
  context.globalAlpha = 0.15;
  for (const { kind, named, members, tint } of paint.title ? [] : clusters) {
    context.fillStyle = `${tint}`;
    if (kind === "distinct" && named) context.fill(outlinePath(map, members, frame));
  }
  context.globalAlpha = 0.75;
  for (const { kind, outlined, members } of clumps)
    if (outlined) drawOutline(context, outlinePath(map, members, frame), css("muted"), kind, 1);
  context.globalAlpha = 1;
}

/** @param {Surface} surface @param {Points} map @param {number[]} selection */
function drawSelection({ context, frame }, map, selection) {
  Object.assign(context, { globalAlpha: selection.length > 1 ? 0.62 : 0.3, fillStyle: css("surface") });
  context.fillRect(0, 0, frame.width, frame.height);
  Object.assign(context, {
    globalAlpha: 1,
    fillStyle: css("lit"),
    strokeStyle: css("surface"),
    lineWidth: 1,
  });
  const radius = dotSize(map.x.length, frame) / 2 + (selection.length < 300 ? 1.2 : 0.3);
  if (selection.length > MOST_RINGED) {
    const dots = drawDots(el("canvas"), map, frame, [
      { points: selection, color: css("lit"), size: 2 * radius },
    ]);
    return context.drawImage(dots, 0, 0, frame.width, frame.height);
  }
  for (const point of selection) {
    context.beginPath();
    context.arc(frame.toX(map.x[point]), frame.toY(map.y[point]), radius, 0, 2 * Math.PI);
    context.fill();
    if (radius > 2) context.stroke();
  }
}

/** A selection that leaves a quantity's colours to be read. @param {Surface} surface @param {Points} map @param {number[]} selection */
function drawRings({ context, frame }, map, selection) {
  Object.assign(context, { globalAlpha: 1, strokeStyle: css("lit"), lineWidth: 1 });
  const radius = dotSize(map.x.length, frame) / 2 + 1;
  for (const point of selection) {
    context.beginPath();
    context.arc(frame.toX(map.x[point]), frame.toY(map.y[point]), radius, 0, 2 * Math.PI);
    context.stroke();
  }
}

/**
 * Label points, earlier ones first, but only if a `share` of those in sight have room. Zooming in makes room.
 * @param {Surface} surface @param {Picture} picture @param {Iterable<number>} points @param {string} color
 * @param {number} share
 */
function drawLabels({ context, frame, room }, { map, name = String }, points, color, share) {
  const seen = [];
  for (const point of points) {
    const [x, y] = [frame.toX(map.x[point]), frame.toY(map.y[point])];
    if (x < 0 || y < 0 || x > frame.width || y > frame.height) continue;
    if (seen.push({ x, y, point }) > MOST_LABELS) return;
  }
  context.font = `11.5px ${css("font")}`;
  const trial = room.copy();
  const labels = seen.flatMap(({ x, y, point }) => {
    const text = shorten(name(point), 36);
    const { width } = context.measureText(text);
    const left = [x + 6, x - 6 - width].find((side) => trial.claim(side, y - 5, width, 10, 2));
    return left === undefined ? [] : [{ left, y, text }];
  });
  if (labels.length < share * seen.length) return;
  room.taken = trial.taken;
  Object.assign(context, { textAlign: "left", lineJoin: "round", lineWidth: 3 });
  Object.assign(context, { strokeStyle: css("surface"), fillStyle: css(color) });
  for (const { left, y, text } of labels) {
    context.strokeText(text, left, y);
    context.fillText(text, left, y);
  }
}

/** A marked point's label. @param {CanvasRenderingContext2D} context @param {string | undefined} name @param {Spot} spot @param {Frame} frame */
export function drawName(context, name, [x, y], frame) {
  if (!name) return;
  context.save();
  Object.assign(context, { font: `600 12.5px ${css("font")}`, textBaseline: "middle" });
  const text = shorten(name, 40);
  const width = context.measureText(text).width + 12;
  const left = x + 8 + width > frame.width ? x - 8 - width : x + 8;
  context.beginPath();
  context.roundRect(left, y - 10, width, 20, 5);
  context.fill();
  context.fillStyle = css("surface");
  context.fillText(text, left + 6, y + 0.5);
  context.restore();
}

/**
 * Returns the names that it wrote, and a function that finds whose name, outline or picture is at a spot.
 * @param {HTMLCanvasElement} canvas @param {Picture} picture @param {Frame} frame
 * @param {number[][]} covered Boxes that other things stand in, as left, top, width and height.
 * @param {Name[]} before Names that are to stay where they were.
 * @returns {Overlay}
 */
export function drawOverlay(canvas, picture, frame, covered, before) {
  const { map, selection, chosen, clusters = [], clumps = [], annotations = [] } = picture;
  const [context, room] = [freshContext(canvas, frame), new Room(frame)];
  const surface = { context, frame, room };
  for (const [left, top, width, height] of covered) room.claim(left, top, width, height);
  context.textBaseline = "middle";
  drawGround(surface, picture);
  if (selection && picture.paint?.ramp && selection.length <= MOST_RINGED) drawRings(surface, map, selection);
  else if (selection) drawSelection(surface, map, selection);
  if (selection && (chosen || picture.isListed))
    drawOutline(context, outlinePath(map, selection, frame), css("lit"), chosen?.kind);
  drawAnnotations(context, annotations, map, frame, room);
  const names = placeNames(surface, picture, before);
  const pictureAt = drawPictures(surface, picture);
  drawNames(context, names, picture);
  const labelled = picture.labelled && !pictureAt;
  if (labelled && selection) drawLabels(surface, picture, selection, "text", ROOMY_SELECTION);
  context.globalAlpha = selection && selection.length > 1 ? 0.45 : 1;
  if (labelled) drawLabels(surface, picture, map.x.keys(), "muted", ROOMY);
  /** @type {Map<Cluster, Path2D>} */
  const paths = new Map();
  /** @param {Cluster} cluster @param {Spot} spot */
  function holds(cluster, [x, y]) {
    const path = paths.get(cluster) ?? outlinePath(map, cluster.members, frame);
    paths.set(cluster, path);
    return context.isPointInPath(path, x * devicePixelRatio, y * devicePixelRatio);
  }
  return {
    names,
    at: (spot) => ({
      pictured: pictureAt?.(spot),
      named: names.find(
        ({ at, shape }) =>
          Math.abs(at[0] - spot[0]) < shape.width / 2 && Math.abs(at[1] - spot[1]) < shape.height / 2,
      )?.cluster,
      around: [...clusters, ...clumps].findLast((cluster) => holds(cluster, spot)),
    }),
  };
}
