// A map's points in Plotly, which also zooms and pans them.
"use strict";
{
  const R = (window.Reseed ??= {});
  const SVG_UP_TO = 2000; // points; below this SVG is quicker to start than WebGL, and uses up no context
  const CONFIG = {
    displayModeBar: false,
    showSendToCloud: false,
    scrollZoom: true,
    doubleClick: false,
    showTips: false,
  };
  let loading, webgl;

  R.loadPlotly = () =>
    (loading ??= new Promise((resolve, reject) => {
      if (window.Plotly) return resolve();
      const onerror = () => reject(new Error("The plotting library could not be loaded."));
      document.head.append(R.el("script", { src: `${R.root}_reseed/plotly.js`, onload: resolve, onerror }));
    }));

  function hasWebgl() {
    if (webgl === undefined) {
      const context = document.createElement("canvas").getContext("webgl");
      context?.getExtension("WEBGL_lose_context")?.loseContext();
      webgl = Boolean(context);
    }
    return webgl;
  }

  /** One trace for each colour: Plotly restyles those far faster than an array of colours. */
  function traces({ map, paint }, box) {
    const n = map.x.length;
    const type = n > SVG_UP_TO && hasWebgl() ? "scattergl" : "scatter";
    return R.paintGroups(paint).map((points, code) => ({
      type,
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
    }

    #drawn = {};
    #zoomed = false;

    /** Where coordinates fall on the screen, or null before the first drawing. */
    get frame() {
      const { xaxis, yaxis, width, height } = this.element._fullLayout ?? {};
      if (!xaxis) return null;
      const [[left, right], [bottom, top]] = [xaxis.range, yaxis.range];
      const [perX, perY] = [width / (right - left), height / (top - bottom)];
      return { width, height, toX: (x) => (x - left) * perX, toY: (y) => (top - y) * perY };
    }

    /** Draw, if anything that Plotly shows has changed. The zoom is kept until `zoom(null)`. */
    draw(scene, dragmode) {
      const { clientWidth: width, clientHeight: height } = this.element;
      const now = { map: scene.map, paint: scene.paint, width, height, dragmode };
      if (width < 10 || height < 10 || Object.keys(now).every((key) => now[key] === this.#drawn[key])) return;
      const first = !this.#drawn.map;
      const kept = this.#zoomed && [this.element.layout.xaxis.range, this.element.layout.yaxis.range];
      const [x, y] = kept || wholeRanges(scene.map, width, height);
      this.#drawn = now;
      Plotly.react(
        this.element,
        traces(scene, { width, height }),
        {
          width,
          height,
          dragmode,
          hovermode: false,
          showlegend: false,
          margin: { l: 0, r: 0, t: 0, b: 0 },
          paper_bgcolor: "rgba(0,0,0,0)",
          plot_bgcolor: "rgba(0,0,0,0)",
          xaxis: { visible: false, range: [...x] },
          yaxis: { visible: false, range: [...y], scaleanchor: "x" },
        },
        CONFIG,
      );
      if (first) {
        this.element.on("plotly_afterplot", this.onMove);
        this.element.on("plotly_relayouting", () => {
          this.#zoomed = true;
          this.onMove();
        });
      }
    }

    /** Zoom by a factor about the centre or a spot, or with null go back to the whole map. */
    zoom(factor, spot) {
      const { map, width, height } = this.#drawn;
      if (!map) return;
      const { xaxis, yaxis } = this.element.layout;
      const about = ([low, high], centre = (low + high) / 2) =>
        [-1, 1].map((side) => centre + (side * (high - low)) / 2 / factor);
      this.#zoomed = factor !== null;
      const [x, y] = factor
        ? [about(xaxis.range, spot?.[0]), about(yaxis.range, spot?.[1])]
        : wholeRanges(map, width, height);
      Plotly.relayout(this.element, { "xaxis.range": x, "yaxis.range": y });
    }
  };
}
