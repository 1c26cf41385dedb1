// A paint says how each point is drawn: {codes, swatches, legend}. Point i gets swatches[codes[i]].
"use strict";
{
  const R = (window.Reseed ??= {});
  // Okabe and Ito's colours, then some of Paul Tol's. Names on the map carry the meaning too.
  const PALETTES = {
    light:
      "0072b2 e69f00 009e73 cc79a7 d55e00 56b4e9 999933 882255 332288 44aa99 aa4499 117733 ee3377 997700",
    dark: "4ba3e3 e69f00 1fbf92 e08fbd f2762e 99ddff d6cf45 ee6677 9d8df1 77d6c6 d070c4 66b348 ffaabb c9a66b",
  };
  const SYMBOLS = ["circle", "square", "diamond", "triangle-up"];
  // Viridis, without the end that would vanish against the background.
  const RAMP = "440154 482878 3e4989 31688e 26828e 1f9e89 35b779 6ece58 b5de2b fde725".split(" ");
  const MOST_CATEGORIES = 28;

  const theme = () => (document.documentElement.dataset.theme === "dark" ? "dark" : "light");
  const palette = () => PALETTES[theme()].split(" ");
  R.slotColor = (slot) => `#${palette()[slot % palette().length]}`;

  /** In "verdict" mode only trusted clusters get their colour. */
  R.clusterColor = (cluster, mode = "verdict") =>
    mode === "cluster" || cluster.status === "trusted" ? R.slotColor(cluster.color) : R.css("point-flagged");

  R.plainPaint = (n) => ({
    codes: new Uint16Array(n),
    swatches: [{ color: R.css("point-flagged") }],
    legend: [],
  });

  R.clusterPaint = (n, clusters, mode = "verdict") => {
    if (!clusters?.length) return R.plainPaint(n);
    const [codes, swatches] = [new Uint16Array(n), [{ color: R.css("point-loose") }]];
    // Inner clusters go over outer ones, but a flagged part does not hide that the whole is trusted.
    const rank = (cluster) => Number(mode === "verdict" && cluster.status === "trusted");
    for (const cluster of [...clusters].sort(
      (a, b) => rank(a) - rank(b) || b.members.length - a.members.length,
    )) {
      const swatch = {
        color: R.clusterColor(cluster, mode),
        symbol: cluster.status === "flagged" ? "x" : "circle",
      };
      let code = swatches.findIndex((other) => R.same(other, swatch));
      if (code < 0) code = swatches.push(swatch) - 1;
      for (const point of cluster.members) codes[point] = code;
    }
    return { codes, swatches, legend: [] };
  };

  /** `codes` index `categories`; -1 is a missing value. */
  function categoryPaint({ categories, codes }) {
    const shown = categories.slice(0, MOST_CATEGORIES).map((label, i) => ({
      label,
      color: R.slotColor(i),
      symbol: SYMBOLS[Math.floor(i / palette().length)],
    }));
    const rest = {
      label: categories.length > shown.length ? "other" : "missing",
      color: R.css("point-loose"),
    };
    const painted = Uint16Array.from(codes, (code) => (code < shown.length ? code + 1 : 0));
    const legend = painted.includes(0) ? [...shown, rest] : shown;
    return { codes: painted, swatches: [rest, ...shown], legend, describe: (i) => categories[codes[i]] };
  }

  /** Numbers in steps of one ramp: from the 1st to the 99th percentile, unless a range is given. */
  function numberPaint({ values, range }) {
    const sorted = Float64Array.from(values.filter((value) => value !== null)).sort();
    const [low, high] = range ?? [0.01, 0.99].map((q) => sorted[Math.round(q * (sorted.length - 1))] ?? 0);
    const steps = (theme() === "dark" ? RAMP.slice(2) : RAMP.slice(0, -1)).map((hex) => ({
      color: `#${hex}`,
    }));
    const step = (value) => Math.floor((steps.length * (value - low)) / (high - low || 1));
    const code = (value) => (value === null ? 0 : 1 + Math.max(0, Math.min(steps.length - 1, step(value))));
    const brief = (value) =>
      value?.toLocaleString("en", { maximumSignificantDigits: Math.abs(value) < 100 ? 3 : 7 });
    return {
      codes: Uint16Array.from(values, code),
      swatches: [{ color: R.css("point-loose") }, ...steps],
      legend: [],
      ramp: { steps, low: brief(low), high: brief(high) },
      describe: (i) => brief(values[i]),
    };
  }

  /** For {categories, codes} or {values, range}. */
  R.columnPaint = (title, column) => ({
    title,
    ...(column.values ? numberPaint(column) : categoryPaint(column)),
  });

  /** The points of each swatch. */
  R.paintGroups = (paint) => {
    if (!paint.groups) {
      paint.groups = paint.swatches.map(() => []);
      paint.codes.forEach((code, point) => paint.groups[code].push(point));
    }
    return paint.groups;
  };

  /** The legend's elements. A click on a category calls `onPick` with its points. */
  R.legend = (paint, onPick) => {
    const chip = ({ color, symbol }) =>
      R.el(`i.chip.${symbol ?? "circle"}`, { style: `background:${color}` });
    const entry = (swatch) => {
      const onclick = () => onPick(R.paintGroups(paint)[paint.swatches.indexOf(swatch)]);
      return R.el(
        "button.quiet",
        { onclick, title: swatch.label },
        chip(swatch),
        R.shorten(swatch.label, 22),
      );
    };
    const { title, ramp, legend } = paint;
    return [
      title && R.el("b", null, R.shorten(title, 40)),
      legend.map(entry),
      ramp && R.el("span.ramp", null, ramp.low, R.el("span", null, ramp.steps.map(chip)), ramp.high),
    ];
  };
}
