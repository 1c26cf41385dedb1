// The grid of all a sweep's maps, on plain canvases: a browser keeps too few WebGL contexts for 25 plots.
"use strict";
{
  const R = (window.Reseed ??= {});
  const MOST_DOTS = 12000; // more cannot be told apart in a thumbnail

  /** Draw a map small. With a selection, its points are lit and the rest fade. */
  R.drawThumbnail = (canvas, { map, paint, selection }, size = canvas.clientWidth) => {
    if (!map) return void R.freshContext(canvas, size, size);
    const [half, reach, n] = [size / 2, size / 2 - 4, map.x.length];
    const frame = { width: size, height: size, toX: (x) => half + reach * x, toY: (y) => half - reach * y };
    const side = Math.max(0.9, Math.min(3.4, (0.62 * size) / Math.sqrt(n)));
    const faded = selection?.length && { color: R.css("point-loose") };
    const every = Math.ceil(n / MOST_DOTS);
    const layers = R.paintLayers(paint, side).map((layer) => ({
      ...layer,
      symbol: "circle",
      every,
      ...faded,
    }));
    if (faded) {
      const lit = Math.max(side, selection.length < 5 ? 4.5 : selection.length < 40 ? 2.5 : 1.7);
      const every = Math.ceil(selection.length / MOST_DOTS);
      layers.push({ points: selection, color: R.css("lit"), size: lit, every });
    }
    R.drawDots(canvas, map, frame, layers);
  };

  /** Whether more of the points are in the bottom right of a map than in its top right. */
  const liesLow = ({ x, y }, points) =>
    points.reduce(
      (sum, point) => sum + (x[point] > -0.3 && Math.abs(y[point]) > 0.4 ? Math.sign(y[point]) : 0),
      0,
    ) < 0;

  R.Grid = class {
    /** `onPick` gets {perplexity, seed}. */
    constructor(element, onPick) {
      Object.assign(this, { element, onPick });
      element.classList.add("grid");
      element.addEventListener("keydown", (event) => this.#moveByKey(event));
      new ResizeObserver(() => this.#shown && this.show(...this.#shown)).observe(element);
    }

    #cells = [];
    #shape = null;
    #shown = null;

    /** `key` is the map in view. `overlaps` says how well the selection holds together in each map. */
    show(study, { key, paint, selection, overlaps }) {
      this.#shown = [study, { key, paint, selection, overlaps }];
      const { perplexities, seeds, ladder } = study.info;
      if (!R.same(this.#shape, [perplexities, seeds, ladder])) this.#build(perplexities, seeds, ladder);
      const size = this.#cells[0].canvas.clientWidth;
      const entry = this.#cells.find((cell) => cell.key === key) ?? this.#cells[0];
      for (const cell of this.#cells) {
        const map = study.maps.get(cell.key);
        cell.drawn([map, selection ? null : paint, selection, size, R.css("lit")], () => {
          R.drawThumbnail(cell.canvas, { map, paint, selection }, size);
          cell.badge.classList.toggle("high", Boolean(map && selection) && liesLow(map, selection));
        });
        cell.button.classList.toggle("waiting", !map);
        cell.button.setAttribute("aria-pressed", cell.key === key);
        cell.button.tabIndex = cell === entry ? 0 : -1;
        const overlap = overlaps?.[cell.key];
        cell.badge.textContent = overlap === undefined ? "" : R.percent(overlap);
      }
    }

    clear() {
      this.#shape = this.#shown = null;
      R.fill(this.element);
    }

    #build(perplexities, seeds, ladder) {
      this.#shape = [perplexities, seeds, ladder];
      this.#cells = [];
      const cell = (run) => {
        const [canvas, badge] = [R.el("canvas"), R.el("span.badge")];
        const title = `${ladder} ${run.perplexity}, seed ${run.seed}`;
        const options = {
          title,
          "aria-label": title,
          "data-run": R.runKey(run),
          onclick: () => this.onPick(run),
        };
        const button = R.el("button.thumbnail", options, canvas, badge);
        this.#cells.push({ key: R.runKey(run), button, canvas, badge, drawn: R.memo() });
        return button;
      };
      this.element.style.setProperty("--columns", perplexities.length);
      this.element.style.setProperty("--rows", seeds.length);
      R.fill(this.element, [
        R.el("span.corner", null, "seed"),
        perplexities.map((p, i) =>
          R.el("span.column", null, i ? `${p}` : `${ladder === "perplexity" ? "perp." : "nbrs"} ${p}`),
        ),
        seeds.map((seed) => [
          R.el("span.line", null, `${seed}`),
          perplexities.map((perplexity) => cell({ perplexity, seed })),
        ]),
      ]);
    }

    #moveByKey(event) {
      const columns = this.#shape[0].length;
      const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
      const next = this.#cells[this.#cells.findIndex(({ button }) => button === event.target) + step];
      if (!next) return;
      event.preventDefault();
      next.button.focus();
      next.button.click();
    }
  };
}
