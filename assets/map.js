// A large map: Plotly's points under an overlay, with hover, click and lasso.
//
// It draws a scene: {map, paint} and, optionally, `clusters` to outline, their colour `mode`, the
// `selection` and the `chosen` cluster, `label(point)` to write beside points, `name(point)` for the
// hover tip, a `caption`, the `axes` titles, and `decorate(context, frame)` to draw something more.
"use strict";
{
  const R = (window.Reseed ??= {});
  const REACH = 9; // pixels from the pointer to a point that it is on
  const PANS = { ArrowLeft: [-0.1, 0], ArrowRight: [0.1, 0], ArrowUp: [0, 0.1], ArrowDown: [0, -0.1] };
  const ICONS = {
    lasso: "M9 3c4 0 6.5 2 6.5 4.5S13 12 9 12s-6.5-2-6.5-4.5S5 3 9 3zM5 11.3c-1 2 0 3.5 1.5 4.2",
    pan: "M9 2v14M2 9h14M7 4l2-2 2 2M7 14l2 2 2-2M4 7 2 9l2 2M14 7l2 2-2 2",
    in: "M9 4v10M4 9h10",
    out: "M4 9h10",
    whole: "M3 7V3h4M11 3h4v4M15 11v4h-4M7 15H3v-4",
    labels: "M4 14 9 3l5 11M6 10.5h6",
  };

  R.MapView = class {
    /** `onSelect` gets rising point numbers, or null. `onHover` gets a point, or null. */
    constructor(element, { onSelect = () => {}, onHover = () => {} } = {}) {
      Object.assign(this, { element, onSelect, onHover, scene: null, tool: "lasso", labels: true });
      const parts = {
        points: R.el("div.points"),
        overlay: R.el("canvas.overlay"),
        marks: R.el("canvas.marks"),
        caption: R.el("div.caption"),
        axes: R.el("div.axes"),
        key: R.el("div.legend"),
        tools: R.el("div.tools", { role: "group", "aria-label": "Map tools; the arrow keys pan" }),
        tip: R.el("div.tip", { hidden: "" }),
      };
      this.parts = parts;
      R.fill(element, Object.values(parts)).classList.add("map");
      this.plot = new R.Plot(parts.points, this.#soonOverlay);
      this.#drawTools();
      this.#listen(parts.points);
      parts.tools.addEventListener("keydown", (event) => {
        if (!PANS[event.key]) return;
        event.preventDefault();
        event.stopPropagation();
        this.plot.pan(...PANS[event.key]);
      });
      new ResizeObserver(this.#soon).observe(element);
      R.loadPlotly().then(this.#soon, (error) => R.fill(parts.caption, error.message));
    }

    #soon = R.batched(() => this.#draw());
    #soonOverlay = R.batched(() => this.#drawOverlay());
    #clusterAt = () => ({});
    #lasso = null;
    #marked = {};
    #legendOf = null;

    show(scene) {
      this.scene = scene;
      this.element.classList.toggle("blank", !scene);
      this.#draw();
    }

    /** Ring a point, and draw lines from it to others. */
    mark(point, others = []) {
      this.#marked = { point, others };
      this.#drawMarks();
    }

    #draw() {
      const { scene, parts } = this;
      if (!scene || !window.Plotly) return;
      this.plot.draw(scene, this.tool === "pan" ? "pan" : false);
      R.fill(parts.caption, scene.caption);
      R.fill(
        parts.axes,
        scene.axes?.map((title) => R.el("span", null, title)),
      );
      if (this.#legendOf !== scene.paint) R.fill(parts.key, R.legend(scene.paint, this.onSelect));
      this.#legendOf = scene.paint;
      this.#drawOverlay();
    }

    #drawOverlay() {
      const { frame } = this.plot;
      if (!frame || !this.scene) return;
      const scene = this.labels ? this.scene : { ...this.scene, label: null };
      this.#clusterAt = R.drawOverlay(this.parts.overlay, scene, frame);
      this.#drawMarks();
    }

    #drawMarks() {
      const [{ frame }, map] = [this.plot, this.scene?.map];
      if (!frame || !map) return;
      const context = R.freshContext(this.parts.marks, frame.width, frame.height);
      const spot = (point) => [frame.toX(map.x[point]), frame.toY(map.y[point])];
      const { point, others } = this.#marked;
      context.strokeStyle = context.fillStyle = R.css("text");
      for (const end of (point ?? null) === null ? [] : [point, ...others]) {
        context.lineWidth = end === point ? 2 : 1;
        context.beginPath();
        context.arc(...spot(end), end === point ? 7 : 4, 0, 2 * Math.PI);
        context.moveTo(...spot(end));
        context.lineTo(...spot(point));
        context.stroke();
      }
      if (this.#lasso) {
        context.beginPath();
        for (const corner of this.#lasso) context.lineTo(...corner);
        context.closePath();
        context.setLineDash([4, 3]);
        context.lineWidth = 1.5;
        context.stroke();
        context.globalAlpha = 0.07;
        context.fill();
      }
    }

    #drawTools() {
      const button = (name, title, act, pressed) => {
        const icon = R.el("svg", { viewBox: "0 0 18 18" }, R.el("path", { d: ICONS[name] }));
        const onclick = () => {
          act();
          for (const tool of this.parts.tools.children) tool.update();
          this.#draw();
        };
        const node = R.el("button.quiet.icon", { title, "aria-label": title, onclick }, icon);
        node.update = () => pressed && node.setAttribute("aria-pressed", pressed());
        node.update();
        return node;
      };
      const tool = (name, title) =>
        button(
          name,
          title,
          () => (this.tool = name),
          () => this.tool === name,
        );
      R.fill(this.parts.tools, [
        tool("lasso", "Lasso (hold Shift to add)"),
        tool("pan", "Pan"),
        button("in", "Zoom in", () => this.plot.zoom(1.6)),
        button("out", "Zoom out", () => this.plot.zoom(1 / 1.6)),
        button("whole", "Show the whole map", () => this.plot.zoom(null)),
        button(
          "labels",
          "Labels",
          () => (this.labels = !this.labels),
          () => this.labels,
        ),
      ]);
    }

    #listen(surface) {
      const spotOf = ({ clientX, clientY }) => {
        const box = surface.getBoundingClientRect();
        return [clientX - box.left, clientY - box.top];
      };
      surface.addEventListener("pointermove", (event) => event.buttons || this.#hover(spotOf(event)));
      surface.addEventListener("pointerleave", () => this.#hover(null));
      // While it is dragged Plotly covers the page, so the rest of a gesture is followed on the window.
      surface.addEventListener("pointerdown", (event) => {
        if (event.button || !this.scene || !this.plot.frame) return;
        const [path, gesture] = [[spotOf(event)], new AbortController()];
        const on = (type, listener) => addEventListener(type, listener, { signal: gesture.signal });
        const end = () => {
          gesture.abort();
          this.#lasso = null;
          this.#drawMarks();
        };
        on("pointermove", (move) => {
          path.push(spotOf(move));
          this.#hover(null);
          if (this.tool === "lasso") this.#lasso = path;
          this.#drawMarks();
        });
        on("pointercancel", end);
        on("pointerup", ({ shiftKey }) => {
          end();
          const dragged = path.some(([x, y]) => Math.hypot(x - path[0][0], y - path[0][1]) > 4);
          if (dragged && this.tool !== "lasso") return;
          const found = dragged ? this.#enclosed(path) : this.#clicked(path[0]);
          const points = [...new Set([...((shiftKey && this.scene.selection) || []), ...found])];
          this.onSelect(points.length ? points.sort((a, b) => a - b) : null);
        });
      });
    }

    #nearest([px, py]) {
      const [{ x, y }, { toX, toY }] = [this.scene.map, this.plot.frame];
      let [best, least] = [null, REACH ** 2];
      for (let i = 0; i < x.length; i++) {
        const square = (toX(x[i]) - px) ** 2 + (toY(y[i]) - py) ** 2;
        if (square < least) [best, least] = [i, square];
      }
      return best;
    }

    #enclosed(path) {
      const [{ x, y }, { toX, toY }] = [this.scene.map, this.plot.frame];
      const polygon = path.filter((_, i) => i % Math.ceil(path.length / 120) === 0);
      const [[left, right], [top, bottom]] = [0, 1]
        .map((axis) => polygon.map((corner) => corner[axis]))
        .map((values) => [Math.min(...values), Math.max(...values)]);
      const holds = (px, py) =>
        px >= left && px <= right && py >= top && py <= bottom && R.isInside(polygon, px, py);
      return [...x.keys()].filter((i) => holds(toX(x[i]), toY(y[i])));
    }

    /** What is under the pointer: a tag's cluster, or else a point and the smallest cluster that holds it. */
    #under(spot) {
      const { tagged, around } = this.#clusterAt(...spot);
      const point = tagged ? null : this.#nearest(spot);
      if (point === null) return { point, cluster: tagged ?? around };
      return { point, cluster: R.clusterOf(this.scene.clusters, point) };
    }

    #clicked(spot) {
      const { point, cluster } = this.#under(spot);
      return cluster?.members ?? (point === null ? [] : [point]);
    }

    #hover(spot) {
      const { scene, parts } = this;
      const { point = null, cluster } = spot && scene && this.plot.frame ? this.#under(spot) : {};
      parts.tip.hidden = point === null && !cluster;
      parts.points.classList.toggle("over", !parts.tip.hidden);
      if (point !== (this.#marked.point ?? null)) {
        this.mark(point);
        this.onHover(point);
      }
      if (parts.tip.hidden) return;
      const value = point !== null && scene.paint.describe?.(point);
      R.fill(parts.tip, [
        point !== null && R.el("b", null, R.shorten(scene.name?.(point) ?? `point ${point}`, 240)),
        value && R.el("div", null, `${scene.paint.title}: ${R.shorten(value, 120)}`),
        cluster && R.el("div.muted", null, `${R.shorten(cluster.name, 60)} · ${cluster.status}`),
      ]);
      const { width, height } = this.plot.frame;
      const place = (at, size, limit) =>
        `${Math.max(0, at + 14 + size > limit ? at - 14 - size : at + 14)}px`;
      parts.tip.style.left = place(spot[0], parts.tip.offsetWidth, width);
      parts.tip.style.top = place(spot[1], parts.tip.offsetHeight, height);
    }
  };

  /** The cluster that a click on a point means: the smallest trusted one that holds it, or else the smallest. */
  R.clusterOf = (clusters, point) => {
    const holding = (clusters ?? []).filter(({ members }) => members.includes(point));
    const rank = (cluster) => Number(cluster.status !== "trusted");
    return holding.sort((a, b) => rank(a) - rank(b) || a.members.length - b.members.length)[0];
  };
}
