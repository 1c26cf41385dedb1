// A large map that can also show three dimensions. It turns the points and hands their flat picture to
// an `R.MapView`, so that hover, lasso and outlines work as on any map, without WebGL.
"use strict";
{
  const R = (window.Reseed ??= {});
  const TURN_ICON = "M14.5 6.5A6 6 0 1 0 15 10M15 2.5v4h-4";
  const DEGREES_PER_PIXEL = 0.5;
  const SHAPED_UP_TO = 6000; // points; more are drawn as squares, in any order
  const AXES = [
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
  ];
  const EMPTY_BALL = { map: { x: [1], y: [1] }, paint: { groups: [[]], swatches: [{}] } };

  /** A function from a spot in space to [right, up, towards the viewer]. */
  function camera({ turn, tilt }) {
    const [a, b] = [turn, tilt].map((degrees) => (degrees * Math.PI) / 180);
    const [cosA, sinA, cosB, sinB] = [Math.cos(a), Math.sin(a), Math.cos(b), Math.sin(b)];
    return (x, y, z) => {
      const depth = z * cosA - x * sinA;
      return [x * cosA + z * sinA, y * cosB - depth * sinB, y * sinB + depth * cosB];
    };
  }

  /** The map as the camera sees it, about its mean, and scaled to stay in the unit ball however it is turned. */
  function flatten(map, see) {
    const [x, y, z] = [map.x, map.y, map.z].map((values) => {
      const mean = values.reduce((a, b) => a + b) / values.length;
      return values.map((value) => value - mean);
    });
    const radius = x.reduce((most, _, i) => Math.max(most, Math.hypot(x[i], y[i], z[i])), 0) || 1;
    const flat = { x: x.slice(), y: x.slice(), depth: x.slice() };
    x.forEach(
      (_, i) => ([flat.x[i], flat.y[i], flat.depth[i]] = see(x[i] / radius, y[i] / radius, z[i] / radius)),
    );
    return flat;
  }

  /** `spot` puts a place in space on the screen. */
  function drawAxes(context, spot) {
    Object.assign(context, { strokeStyle: R.css("line-strong"), lineWidth: 1 });
    context.beginPath();
    for (let step = 0; step <= 64; step++)
      context.lineTo(...spot(Math.cos((step * Math.PI) / 32), 0, Math.sin((step * Math.PI) / 32)));
    for (const end of AXES) {
      context.moveTo(...spot(...end.map((value) => -value)));
      context.lineTo(...spot(...end));
    }
    context.stroke();
  }

  function nameAxes(context, spot, titles) {
    Object.assign(context, {
      strokeStyle: R.css("surface"),
      fillStyle: R.css("text"),
      lineWidth: 4,
      lineJoin: "round",
      textAlign: "center",
    });
    context.font = `600 11.5px ${R.css("font")}`;
    titles.forEach((title, axis) => {
      context.strokeText(title, ...spot(...AXES[axis]));
      context.fillText(title, ...spot(...AXES[axis]));
    });
  }

  /** Far points first, smaller and fainter. The selection is already drawn. */
  function drawPoints(context, frame, { x, y, depth }, { paint, selection }) {
    const { toX, toY } = frame;
    const [lit, shaped, size] = [new Set(selection), x.length <= SHAPED_UP_TO, R.dotSize(x.length, frame)];
    for (const point of shaped ? [...x.keys()].sort((a, b) => depth[a] - depth[b]) : x.keys()) {
      if (lit.has(point)) continue;
      const { color, symbol = "circle" } = paint.swatches[paint.codes[point]];
      const [px, py, r] = [toX(x[point]), toY(y[point]), size * (0.45 + 0.2 * depth[point])];
      context.globalAlpha = (0.72 + 0.28 * depth[point]) * (lit.size ? 0.35 : 1);
      context.fillStyle = context.strokeStyle = color;
      context.beginPath();
      if (shaped && symbol === "x") {
        for (const side of [-r, r]) {
          context.moveTo(px - r, py - side);
          context.lineTo(px + r, py + side);
        }
        context.stroke();
        continue;
      }
      if (shaped && symbol === "circle") context.arc(px, py, r, 0, 2 * Math.PI);
      else context.rect(px - r, py - r, 2 * r, 2 * r);
      context.fill();
    }
    context.globalAlpha = 1;
  }

  R.SolidMap = class {
    constructor(element, handlers) {
      const view = (this.view = new R.MapView(element, handlers));
      // In 3-D, Plotly only zooms and pans a fixed frame, so that turning costs it nothing.
      const draw = view.plot.draw.bind(view.plot);
      view.plot.draw = (scene, dragmode) => draw(scene.map.depth ? EMPTY_BALL : scene, dragmode);
      this.#addTool(view.parts.tools);
      view.parts.points.addEventListener("pointerdown", (event) => this.#drag(event));
    }

    #angles = { turn: 30, tilt: 20 };
    #scene = null;
    #flat = R.memo();
    #soon = R.batched(() => this.show(this.#scene));
    #button = null;

    /** A scene as for `R.MapView`. Its map may have `z`, and then its `axes` name all three. */
    show(scene) {
      const solid = Boolean(scene?.map.z);
      this.#scene = scene;
      if (scene && solid === this.#button.hidden) {
        this.#button.hidden = !solid;
        this.#use(solid ? "turn" : "lasso");
      }
      if (!solid) return this.view.show(scene);
      const see = camera(this.#angles);
      const map = this.#flat([scene.map, this.#angles], () => flatten(scene.map, see));
      const decorate = (context, frame) => {
        const spot = (...place) => {
          const [x, y] = see(...place);
          return [frame.toX(x), frame.toY(y)];
        };
        drawAxes(context, spot);
        drawPoints(context, frame, map, scene);
        if (scene.axes) nameAxes(context, spot, scene.axes);
      };
      this.view.show({ ...scene, map, decorate, axes: null });
    }

    #use(tool) {
      this.view.tool = tool;
      for (const button of this.view.parts.tools.children) button.update();
    }

    #turn(right, down) {
      const { turn, tilt } = this.#angles;
      this.#angles = { turn: turn + right, tilt: Math.max(-90, Math.min(90, tilt + down)) };
      this.#soon();
    }

    #addTool(tools) {
      const title = "Turn: drag the map, or press the arrow keys here";
      const onclick = () => {
        this.#use("turn");
        this.#soon();
      };
      const onkeydown = (event) => {
        const step = { ArrowLeft: [-10, 0], ArrowRight: [10, 0], ArrowUp: [0, -10], ArrowDown: [0, 10] }[
          event.key
        ];
        if (!step) return;
        event.preventDefault();
        this.#turn(...step);
      };
      const icon = R.el("svg", { viewBox: "0 0 18 18" }, R.el("path", { d: TURN_ICON }));
      this.#button = R.el(
        "button.quiet.icon",
        { title, "aria-label": title, hidden: "", onclick, onkeydown },
        icon,
      );
      this.#button.update = () => this.#button.setAttribute("aria-pressed", this.view.tool === "turn");
      tools.prepend(this.#button);
    }

    #drag(last) {
      if (last.button || this.view.tool !== "turn") return;
      const gesture = new AbortController();
      const on = (type, listener) => addEventListener(type, listener, { signal: gesture.signal });
      on("pointermove", (move) => {
        this.#turn(
          DEGREES_PER_PIXEL * (move.clientX - last.clientX),
          DEGREES_PER_PIXEL * (move.clientY - last.clientY),
        );
        last = move;
      });
      for (const type of ["pointerup", "pointercancel"]) on(type, () => gesture.abort());
    }
  };
}
