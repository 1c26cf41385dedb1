// A map's points, which Plotly zooms and pans. It draws those of a small map; `R.drawDots` draws the rest.
"use strict";
{
  const R = (window.Reseed ??= {});
  const SVG_UP_TO = 2000; // points; beyond this SVG is slow, and so is WebGL on a machine without a GPU
  const PAUSE = 250; // milliseconds
  const CONFIG = {
    displayModeBar: false,
    showSendToCloud: false,
    scrollZoom: true,
    doubleClick: false,
    showTips: false,
  };
  let loading;

  R.loadPlotly = () =>
    (loading ??= new Promise((resolve, reject) => {
      if (window.Plotly) return resolve();
      const onerror = () => reject(new Error("The plotting library could not be loaded."));
      document.head.append(R.el("script", { src: `${R.root}_reseed/plotly.js`, onload: resolve, onerror }));
    }));

  /** One trace for each colour: Plotly restyles those far faster than an array of colours. */
  function traces({ map, paint }, box) {
    const n = map.x.length;
    if (n > SVG_UP_TO) return [{ type: "scatter", x: [], y: [] }];
    return R.paintGroups(paint).map((points, code) => ({
      type: "scatter",
      mode: "markers",
      hoverinfo: "skip",
      x: Float32Array.from(points, (point) => map.x[point]),
      y: Float32Array.from(points, (point) => map.y[point]),
      marker: {
        color: paint.swatches[code].color,
        symbol: paint.swatches[code].symbol ?? "circle",
        size: R.dotSize(n, box),
      },
    }));
  }

  /** The ranges that show the whole map, with one scale on both axes. */
  function wholeRanges(map, width, height) {
    const half = (values) => values.reduce((a, b) => Math.max(a, b), 0.05);
    const unit = Math.max(half(map.x) / Math.max(1, width - 60), half(map.y) / Math.max(1, height - 80));
    return [width, height].map((size) => [-unit * size, unit * size]);
  }

  R.Plot = class {
    /** `onMove` is called whenever points have moved on the screen. */
    constructor(element, onMove) {
      Object.assign(this, { element, onMove });
      for (const gesture of ["wheel", "pointerdown"]) {
        element.addEventListener(gesture, () => this.#settle(), { capture: true, passive: true });
      }
    }

    #drawn = {};
    #zoomed = false;
    #pending = null; // {scene, ranges, timer}, while a sketch stands in
    #sketch = R.el("canvas.sketch");
    #soonSketch = R.batched(() => this.#isLarge && this.#drawSketch());

    get #isLarge() {
      return this.#drawn.map.x.length > SVG_UP_TO;
    }

    #drawSketch() {
      const [{ map, paint }, { frame }] = [this.#drawn, this];
      R.drawDots(this.#sketch, map, frame, R.paintLayers(paint, R.dotSize(map.x.length, frame)));
      this.element.before(this.#sketch);
      this.element.classList.add("sketched");
    }

    get #ranges() {
      const { xaxis, yaxis } = this.element._fullLayout ?? {};
      return this.#pending?.ranges ?? (xaxis && [xaxis.range, yaxis.range]);
    }

    /** Where coordinates fall on the screen, or null before the first drawing. */
    get frame() {
      if (!this.#ranges) return null;
      const [[[left, right], [bottom, top]], { width, height }] = [this.#ranges, this.#drawn];
      const [perX, perY] = [width / (right - left), height / (top - bottom)];
      return { width, height, toX: (x) => (x - left) * perX, toY: (y) => (top - y) * perY };
    }

    /**
     * Draw, if anything that Plotly shows has changed. The zoom is kept until `zoom(null)`.
     * Plotly's SVG is too slow to follow a slider, so new points are sketched until the changes pause.
     */
    draw(scene, dragmode) {
      const { clientWidth: width, clientHeight: height } = this.element;
      const now = { map: scene.map, paint: scene.paint, width, height, dragmode };
      const changed = Object.keys(now).filter((key) => now[key] !== this.#drawn[key]);
      if (width < 10 || height < 10 || !changed.length) return;
      const ranges = this.#zoomed ? this.#ranges : wholeRanges(scene.map, width, height);
      clearTimeout(this.#pending?.timer);
      this.#drawn = now;
      this.#pending = { scene, ranges, timer: setTimeout(() => this.#settle(), PAUSE) };
      const onlyPoints = changed.every((key) => key === "map" || key === "paint");
      if (!onlyPoints) this.#settle();
      if (onlyPoints || this.#isLarge) this.#drawSketch();
    }

    #settle() {
      if (!this.#pending) return;
      const { scene, ranges, timer } = this.#pending;
      const { width, height, dragmode } = this.#drawn;
      const first = !this.element._fullLayout;
      clearTimeout(timer);
      this.#pending = null;
      const layout = {
        width,
        height,
        dragmode,
        hovermode: false,
        showlegend: false,
        margin: { l: 0, r: 0, t: 0, b: 0 },
        paper_bgcolor: "rgba(0,0,0,0)",
        plot_bgcolor: "rgba(0,0,0,0)",
        xaxis: { visible: false, range: [...ranges[0]] },
        yaxis: { visible: false, range: [...ranges[1]], scaleanchor: "x" },
      };
      Plotly.react(this.element, traces(scene, { width, height }), layout, CONFIG);
      if (!this.#isLarge) {
        this.#sketch.remove();
        this.element.classList.remove("sketched");
      }
      if (!first) return;
      const moved = () => {
        this.#soonSketch();
        this.onMove();
      };
      this.element.on("plotly_afterplot", moved);
      this.element.on("plotly_relayouting", () => {
        this.#zoomed = true;
        moved();
      });
    }

    /** Zoom about the centre by a factor, or with null go back to the whole map. */
    zoom(factor) {
      const { map, width, height } = this.#drawn;
      if (!map || !(factor || this.#zoomed)) return;
      this.#settle();
      const about = ([low, high]) => [-1, 1].map((side) => (low + high + (side * (high - low)) / factor) / 2);
      const [x, y] = factor ? this.#ranges.map(about) : wholeRanges(map, width, height);
      this.#zoomed = Boolean(factor);
      Plotly.relayout(this.element, { "xaxis.range": x, "yaxis.range": y });
    }

    /** Move the window on the map by shares of its width and height. */
    pan(...shares) {
      if (!this.#drawn.map) return;
      this.#settle();
      const [x, y] = this.#ranges.map(([low, high], axis) =>
        [low, high].map((end) => end + shares[axis] * (high - low)),
      );
      this.#zoomed = true;
      Plotly.relayout(this.element, { "xaxis.range": x, "yaxis.range": y });
    }
  };
}
