// The one map component: points under an overlay, with hover, click, lasso, zoom, and turning in 3-D.
import { batched, memo } from "reseed/lib/change.js";
import { css, el, fill, freshContext } from "reseed/lib/dom.js";
import { plural, shorten } from "reseed/lib/text.js";
import { enclosed, nearest } from "reseed/map/geometry.js";
import { outlinePath } from "reseed/map/outline.js";
import { drawName, drawOutline, drawOverlay } from "reseed/map/overlay.js";
import { clusterOf } from "reseed/map/paint.js";
import { Plot } from "reseed/map/plot.js";
import { flatten, scaffold } from "reseed/map/solid.js";

const REACH = 9; // pixels from the pointer to a point that it is on
const ON_A_POINT = 3; // pixels; so near, the pointer is on the point and not on a name over it
const PARTS_FROM = 1.8; // times the size of the whole map, from which the groups' parts are named
const DEGREES_PER_PIXEL = 0.5;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const TOOLS = {
  turn: ["Turn: drag the map, or press the arrow keys here", "M14.5 6.5A6 6 0 1 0 15 10M15 2.5v4h-4"],
  lasso: [
    "Lasso (hold Shift to add)",
    "M9 3c4 0 6.5 2 6.5 4.5S13 12 9 12s-6.5-2-6.5-4.5S5 3 9 3zM5 11.3c-1 2 0 3.5 1.5 4.2",
  ],
  pan: ["Pan", "M9 2v14M2 9h14M7 4l2-2 2 2M7 14l2 2 2-2M4 7 2 9l2 2M14 7l2 2-2 2"],
  in: ["Zoom in", "M9 4v10M4 9h10"],
  out: ["Zoom out", "M4 9h10"],
  whole: ["Show the whole map", "M3 7V3h4M11 3h4v4M15 11v4h-4M7 15H3v-4"],
  labels: ["Labels of the rows, where there is room", "M4 14 9 3l5 11M6 10.5h6"],
  pictures: ["Pictures, when zoomed in", "M3 4h12v10H3zM3 12l4-4 3 3 2-2 3 3"],
};
/** @type {Record<string, number | null>} */
const ZOOMS = { in: 1.6, out: 1 / 1.6, whole: null };

export class MapView {
  /** @type {Picture | null} As it is drawn, which in 3-D is flat. */
  picture = null;
  /** @type {Picture | null} */
  #given = null;
  #tool = "lasso";
  /** @type {Record<string, boolean>} */
  #shows = { labels: true, pictures: true };
  #angles = { turn: 30, tilt: 20 };
  #flat = memo();
  /** @type {import("reseed/map/overlay.js").Overlay} */
  overlay = { names: [], at: () => ({}) };
  /** @type {number[] | undefined} The points that are outlined while the visitor points at them. */
  outlined;
  /** Whether the map is zoomed in far enough to name the groups' parts. */
  isClose = false;
  /** Hears that `isClose` has changed. */
  onClose = () => {};
  #named = memo();
  /** @type {Spot[]} */
  #lasso = [];
  /** @type {number[]} */
  #marked = [];
  /** @type {number | null} */
  #hovered = null;
  #soon = batched(() => this.#draw());

  parts = {
    points: el("div.points"),
    overlay: el("canvas.overlay"),
    marks: el("canvas.marks"),
    caption: el("div.caption"),
    axes: el("div.axes"),
    legend: el("div.legend"),
    tools: el("div.tools", { role: "group", "aria-label": "Map tools; the arrow keys pan" }),
    tip: el("div.tip", { hidden: "" }),
  };

  /**
   * @param {HTMLElement} element
   * @param {(points: number[]) => void} onSelect Gets rising point numbers, or none.
   * @param {(point: number | null) => void} onHover
   */
  constructor(element, onSelect, onHover) {
    this.element = element;
    this.onSelect = onSelect;
    this.onHover = onHover;
    const { points, tools, caption } = this.parts;
    fill(element, Object.values(this.parts)).classList.add("map", "blank");
    this.plot = new Plot(
      points,
      batched(() => this.#drawOverlay()),
    );
    for (const [name, [title, d]] of Object.entries(TOOLS)) {
      const attributes = { name, title, "aria-label": title, onclick: () => this.#use(name) };
      tools.append(
        el("button.quiet.icon", attributes, el("svg", { viewBox: "0 0 18 18" }, el("path", { d }))),
      );
    }
    tools.onkeydown = (/** @type {any} */ event) => {
      const [right, down] = ARROWS[event.key] ?? [];
      if (right === undefined) return;
      event.preventDefault();
      if (event.target.name === "turn") this.#turn(10 * right, 10 * down);
      else this.plot.pan([0.1 * right, -0.1 * down]);
    };
    points.onpointermove = (/** @type {PointerEvent} */ event) =>
      event.buttons || this.#hover(this.#spotOf(event));
    points.onpointerleave = () => this.#hover(null);
    points.addEventListener("pointerdown", (/** @type {PointerEvent} */ event) => this.#drag(event));
    new ResizeObserver(this.#soon).observe(points);
    this.plot.onError = (error) => fill(caption, error.message);
  }

  /** @param {Picture | null} picture */
  show(picture) {
    if (picture && Boolean(picture.map.z) !== Boolean(this.picture?.map.depth))
      this.#tool = picture.map.z ? "turn" : "lasso";
    if (picture?.map !== this.#given?.map) this.outlined = undefined;
    this.#given = picture;
    this.element.classList.toggle("blank", !picture);
    this.#draw();
  }

  /** Ring a point, and draw lines from it to the others. @param {number[]} points */
  mark(points) {
    if (`${points}` === `${this.#marked}`) return;
    this.#marked = points;
    this.#drawMarks();
  }

  /** @param {number[] | undefined} points */
  outline(points) {
    if (points === this.outlined) return;
    this.outlined = points;
    this.#drawMarks();
  }

  /** @param {string} name */
  #use(name) {
    if (name in ZOOMS) return this.plot.zoom(ZOOMS[name]);
    if (name in this.#shows) this.#shows[name] = !this.#shows[name];
    else this.#tool = name;
    this.#draw();
  }

  /** @param {number} right @param {number} down In degrees. */
  #turn(right, down) {
    const { turn, tilt } = this.#angles;
    this.#angles = { turn: turn + right, tilt: Math.max(-90, Math.min(90, tilt + down)) };
    this.#soon();
  }

  #draw() {
    const [given, { caption, axes, tools }] = [this.#given, this.parts];
    if (!given) return;
    const turned = given.map.z && {
      map: this.#flat([given.map, this.#angles], () => flatten(given.map, this.#angles)),
      annotations: [...scaffold(this.#angles, given.axisTitles), ...(given.annotations ?? [])],
      axisTitles: [],
    };
    const picture = (this.picture = { ...given, ...turned, labelled: given.labelled && this.#shows.labels });
    if (!this.#shows.pictures) picture.thumbnails = undefined;
    this.element.style.setProperty("--height", `${this.parts.points.clientHeight}px`);
    this.plot.draw(picture, this.#tool === "pan");
    fill(caption, picture.warning && el("b", {}, picture.warning), picture.caption);
    fill(
      axes,
      picture.axisTitles?.slice(0, 2).map((title) => el("span", {}, title)),
    );
    for (const button of tools.children) {
      const { name } = button;
      button.hidden = (name === "turn" && !turned) || (name === "pictures" && !given.thumbnails);
      if (!(name in ZOOMS)) button.setAttribute("aria-pressed", this.#shows[name] ?? name === this.#tool);
    }
    this.#drawOverlay();
  }

  #drawOverlay() {
    const [{ frame, magnified }, { picture }] = [this.plot, this];
    if (!frame || !picture) return;
    if (this.isClose !== magnified >= PARTS_FROM) {
      this.isClose = !this.isClose;
      this.onClose();
    }
    // While the map is zoomed in or turned, names keep their places. The whole map always looks the same.
    const moving = magnified !== 1 || picture.map.depth;
    const fresh = this.#named([this.#given?.map], () => this.overlay) === this.overlay;
    const covered = [this.parts.caption, this.parts.tools].map((part) => [
      part.offsetLeft,
      part.offsetTop,
      part.offsetWidth,
      part.offsetHeight,
    ]);
    const before = moving && !fresh ? this.overlay.names : [];
    this.overlay = drawOverlay(this.parts.overlay, picture, frame, covered, before);
    this.#drawMarks();
  }

  #drawMarks() {
    const [frame, map] = [this.plot.frame, this.picture?.map];
    if (!frame || !map) return;
    const context = freshContext(this.parts.marks, frame);
    const spots = this.#marked.map((i) => /** @type {Spot} */ ([frame.toX(map.x[i]), frame.toY(map.y[i])]));
    if (this.outlined) drawOutline(context, outlinePath(map, this.outlined, frame), css("text"));
    for (const { at, shape } of this.overlay.names)
      context.clearRect(at[0] - shape.width / 2, at[1] - shape.height / 2, shape.width, shape.height);
    context.strokeStyle = context.fillStyle = css("text");
    spots.forEach((spot, i) => {
      context.lineWidth = i ? 1 : 2;
      context.beginPath();
      context.arc(...spot, i ? 4 : 7, 0, 2 * Math.PI);
      context.moveTo(...spot);
      context.lineTo(...spots[0]);
      context.stroke();
    });
    if (spots.length && this.#hovered === null)
      drawName(context, this.picture?.name?.(this.#marked[0]), spots[0], frame);
    context.beginPath();
    for (const corner of this.#lasso) context.lineTo(...corner);
    context.closePath();
    context.setLineDash([4, 3]);
    context.lineWidth = 1.5;
    context.stroke();
    context.globalAlpha = 0.07;
    context.fill();
  }

  /** @param {PointerEvent} event @returns {Spot} */
  #spotOf({ clientX, clientY }) {
    const box = this.element.getBoundingClientRect();
    return [clientX - box.left, clientY - box.top];
  }

  /** While it is dragged Plotly covers the page, so a gesture is followed on the window. @param {PointerEvent} start */
  #drag(start) {
    if (start.button) return;
    const [path, gesture] = [[this.#spotOf(start)], new AbortController()];
    const end = () => {
      gesture.abort();
      this.#lasso = [];
      this.#drawMarks();
    };
    /** @param {PointerEvent} event */
    const move = (event) => {
      const [[lastX, lastY], [x, y]] = [path[path.length - 1], this.#spotOf(event)];
      path.push([x, y]);
      this.#hover(null);
      if (this.#tool === "turn") this.#turn(DEGREES_PER_PIXEL * (x - lastX), DEGREES_PER_PIXEL * (y - lastY));
      if (this.#tool === "lasso") this.#lasso = path;
      this.#drawMarks();
    };
    /** @param {PointerEvent} event */
    const release = ({ shiftKey }) => {
      end();
      const [{ picture }, { frame }] = [this, this.plot];
      const dragged = path.some(([x, y]) => Math.hypot(x - path[0][0], y - path[0][1]) > 4);
      if (!picture || !frame || (dragged && this.#tool !== "lasso")) return;
      const { point, cluster } = this.#under(path[0]);
      const found = dragged
        ? enclosed(picture.map, frame, path)
        : (cluster?.members ?? (point === null ? [] : [point]));
      const added = shiftKey && picture.selection;
      this.onSelect(added ? [...new Set([...added, ...found])].sort((a, b) => a - b) : found);
    };
    addEventListener("pointermove", move, gesture);
    addEventListener("pointercancel", end, gesture);
    addEventListener("pointerup", release, gesture);
  }

  /** What is at a spot: a name's cluster, or else a point and the cluster that owns it. @param {Spot | null} spot */
  #under(spot) {
    const [{ picture }, { frame }] = [this, this.plot];
    if (!spot || !picture || !frame) return { point: null, cluster: undefined };
    const { named, around, pictured } = this.overlay.at(spot);
    const point = pictured ?? nearest(picture.map, frame, spot, named ? ON_A_POINT : REACH);
    if (named || point === null) return { point, cluster: named ?? around };
    return { point, cluster: clusterOf(picture.clumps, point) ?? clusterOf(picture.clusters, point) };
  }

  /** @param {Spot | null} spot */
  #hover(spot) {
    const [{ point, cluster }, { tip, points }] = [this.#under(spot), this.parts];
    tip.hidden = point === null && !cluster;
    points.classList.toggle("over", !tip.hidden);
    this.outline(cluster?.members);
    if (point !== this.#hovered) this.onHover((this.#hovered = point));
    if (tip.hidden || !spot || !this.picture) return;
    const { name, paint } = this.picture;
    const value = point !== null && paint.describe?.(point);
    fill(tip, [
      point !== null && this.#given?.thumbnails?.large(point),
      point !== null && el("b", {}, shorten(name?.(point) ?? `point ${point}`, 240)),
      value && el("div", {}, `${paint.title}: ${shorten(value, 120)}`),
      cluster &&
        el(
          "div.muted",
          {},
          `${shorten(cluster.name, 60)} · ${cluster.kind} · ${plural(cluster.members.length, "row")}`,
        ),
    ]);
    /** @param {number} at @param {number} size @param {number} limit */
    const place = (at, size, limit) => `${Math.max(0, at + 14 + size > limit ? at - 14 - size : at + 14)}px`;
    tip.style.left = place(spot[0], tip.offsetWidth, this.element.clientWidth);
    tip.style.top = place(spot[1], tip.offsetHeight, this.element.clientHeight);
  }
}
