// A map's points, which Plotly zooms and pans. It draws those of a small flat map, and `dots.js` the rest.
// Starting Plotly blocks the page for up to a second, so `dots.js` draws all until the first answer is on screen.
import { batched, memo } from "reseed/lib/change.js";
import { facts } from "reseed/lib/client.js";
import { el } from "reseed/lib/dom.js";
import { dotSize, drawDots, paintLayers } from "reseed/map/dots.js";

const SVG_UP_TO = 2000; // points; beyond this SVG is slow, and so is WebGL on a machine without a GPU
const PAUSE = 250; // milliseconds
const GROUPS_AWAITED = 2000; // milliseconds; if they take longer, Plotly starts meanwhile
const CONFIG = {
  displayModeBar: false,
  showSendToCloud: false,
  scrollZoom: true,
  doubleClick: false,
  showTips: false,
};

/** @typedef {{map: Points, paint: Paint, width: number, height: number, pans: boolean}} Drawn */

/** @type {Promise<unknown> | undefined} */
let loading;

const loadPlotly = () =>
  (loading ??= new Promise((onload, reject) => {
    function onerror() {
      script.remove();
      loading = undefined; // the server may be back for the next drawing
      reject(new Error("The plotting library could not be loaded."));
    }
    const script = el("script", { src: facts.plotly ?? `${facts.root}_reseed/plotly.js`, onload, onerror });
    document.head.append(script);
  }));

/** @param {Points} map */
const isSketched = (map) => map.x.length > SVG_UP_TO || Boolean(map.depth);

/** One trace for each colour: Plotly restyles those far faster than an array of colours. @param {Drawn} drawn */
function traces({ map, paint, ...box }) {
  if (isSketched(map)) return [{ type: "scatter", x: [], y: [] }];
  return paintLayers(paint, dotSize(map.x.length, box)).map(({ points, color, symbol = "circle", size }) => ({
    type: "scatter",
    mode: "markers",
    hoverinfo: "skip",
    x: Float32Array.from(points, (point) => map.x[point]),
    y: Float32Array.from(points, (point) => map.y[point]),
    marker:
      symbol === "x"
        ? { symbol: "x-thin", size: 0.62 * size, line: { color, width: 0.22 * size } }
        : { color, symbol, size },
  }));
}

/** The ranges that show a zoom or the whole map, with one scale on both axes. @param {Drawn} drawn @param {Zoom} zoom */
function rangesOf({ map, width, height }, zoom) {
  /** @param {Float32Array} values */
  const half = (values) => {
    let most = map.depth ? 1 : 0.05;
    if (!map.depth) for (let i = 0; i < values.length; i++) most = Math.max(most, Math.abs(values[i]));
    return most;
  };
  const unit = zoom
    ? zoom[2] / Math.min(width, height)
    : Math.max(half(map.x) / Math.max(1, width - 44), half(map.y) / Math.max(1, height - 72));
  return [width, height].map((size, axis) => [-1, 1].map((side) => (zoom?.[axis] ?? 0) + side * unit * size));
}

/** @param {number[][]} ranges */
const zoomOf = ([[left, right], [bottom, top]]) =>
  [left + right, bottom + top, Math.min(right - left, top - bottom)].map((sum) => +(sum / 2).toPrecision(6));

export class Plot {
  /** @type {Drawn | undefined} */
  #drawn;
  /** @type {Zoom} */
  #zoom = null;
  /** @type {(zoom: Zoom) => void} Hears of the user's zooming and panning. */
  onZoom = () => {};
  /** @type {(error: Error) => void} Hears that Plotly could not be loaded. */
  onError = () => {};
  /** @type {{ranges: number[][], timer: number} | undefined} While a sketch stands in for Plotly. */
  #pending;
  #sketch = el("canvas.sketch");
  #sketched = memo();
  #whole = memo();
  #soonSketch = batched(() => this.#drawn && isSketched(this.#drawn.map) && this.#drawSketch());

  /** @param {any} element @param {() => void} onMove Called whenever points have moved on the screen. */
  constructor(element, onMove) {
    this.element = element;
    this.onMove = onMove;
    const early = { capture: true, passive: true };
    element.addEventListener("wheel", () => this.#settle(), early);
    element.addEventListener("pointerdown", () => window.Plotly && this.#settle(), early);
  }

  /** @returns {number[][] | undefined} */
  get #ranges() {
    const { xaxis, yaxis } = this.element._fullLayout ?? {};
    return this.#pending?.ranges ?? (xaxis && [xaxis.range, yaxis.range]);
  }

  /** How many times larger the map is drawn than when all of it is in sight. */
  get magnified() {
    if (!this.#zoom || !this.#drawn) return 1;
    const drawn = this.#drawn;
    return this.#whole([drawn], () => zoomOf(rangesOf(drawn, null))[2]) / this.#zoom[2];
  }

  /** @returns {Frame | null} Null before the first drawing. */
  get frame() {
    if (!this.#ranges || !this.#drawn) return null;
    const [[left, right], [bottom, top]] = this.#ranges;
    const { width, height } = this.#drawn;
    const [perX, perY] = [width / (right - left), height / (top - bottom)];
    const magnified = this.#drawn.map.x.length > SVG_UP_TO ? this.magnified : 1; // Plotly's dots keep their size
    return { width, height, magnified, toX: (x) => (x - left) * perX, toY: (y) => (top - y) * perY };
  }

  /**
   * Draw, if anything that Plotly shows has changed. The zoom is kept.
   * Plotly's SVG is too slow to follow a slider, so new points are sketched until the changes pause.
   * @param {Picture} picture @param {boolean} pans Whether a drag moves the map.
   */
  draw({ map, paint, clusters }, pans) {
    const { clientWidth: width, clientHeight: height } = this.element;
    const before = this.#drawn;
    const sameBox = before?.width === width && before?.height === height && before?.pans === pans;
    if (width < 10 || height < 10 || (sameBox && before?.map === map && before?.paint === paint)) return;
    this.#drawn = { map, paint, width, height, pans };
    this.#postpone(rangesOf(this.#drawn, this.#zoom), window.Plotly || clusters ? PAUSE : GROUPS_AWAITED);
    if (!sameBox && (window.Plotly || pans)) this.#settle();
    if (this.#pending || isSketched(map)) this.#drawSketch();
  }

  /** @param {number[][]} ranges @param {number} delay */
  #postpone(ranges, delay) {
    clearTimeout(this.#pending?.timer);
    this.#pending = { ranges, timer: setTimeout(() => this.#settle(), delay) };
  }

  #drawSketch() {
    if (!this.#drawn || !this.frame) return;
    const { map, paint } = this.#drawn;
    const [frame, ranges] = [this.frame, this.#ranges?.flat().map((end) => end.toPrecision(6))];
    this.#sketched([this.#drawn, `${ranges}`], () =>
      drawDots(this.#sketch, map, frame, paintLayers(paint, dotSize(map.x.length, frame), map.depth)),
    );
    this.element.before(this.#sketch);
    this.element.classList.add("sketched");
  }

  #settle() {
    if (!this.#pending || !this.#drawn) return;
    if (!window.Plotly) return void loadPlotly().then(() => this.#settle(), this.onError);
    const { ranges, timer } = this.#pending;
    const { map, width, height, pans } = this.#drawn;
    const first = !this.element._fullLayout;
    clearTimeout(timer);
    this.#pending = undefined;
    const layout = {
      width,
      height,
      dragmode: pans && "pan",
      hovermode: false,
      showlegend: false,
      margin: { l: 0, r: 0, t: 0, b: 0 },
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
      xaxis: { visible: false, range: [...ranges[0]] },
      yaxis: { visible: false, range: [...ranges[1]], scaleanchor: "x" },
    };
    Plotly.react(this.element, traces(this.#drawn), layout, CONFIG);
    if (!isSketched(map)) {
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
      this.onZoom((this.#zoom = zoomOf(this.#ranges ?? [])));
      moved();
    });
  }

  /** @param {Zoom} zoom */
  show(zoom) {
    if (`${zoom}` === `${this.#zoom}`) return;
    this.#zoom = zoom;
    if (!this.#drawn) return;
    const [x, y] = rangesOf(this.#drawn, zoom);
    if (window.Plotly) {
      this.#settle();
      Plotly.relayout(this.element, { "xaxis.range": x, "yaxis.range": y });
    } else {
      this.#postpone([x, y], PAUSE);
      this.#drawSketch();
      this.onMove();
    }
  }

  /** @param {(low: number, high: number, axis: number) => number[]} [change] Of each axis's range. */
  #move(change) {
    if (!this.#ranges) return;
    this.show(change ? zoomOf(this.#ranges.map(([low, high], axis) => change(low, high, axis))) : null);
    this.onZoom(this.#zoom);
  }

  /** Zoom about the centre by a factor, or with null go back to the whole map. @param {number | null} factor */
  zoom(factor) {
    if (!factor) return this.#move();
    this.#move((low, high) => [-1, 1].map((side) => (low + high + (side * (high - low)) / factor) / 2));
  }

  /** Move the window on the map by shares of its width and height. @param {number[]} shares */
  pan(shares) {
    this.#move((low, high, axis) => [low, high].map((end) => end + shares[axis] * (high - low)));
  }
}
