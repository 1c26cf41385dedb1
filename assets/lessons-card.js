// One map of a lesson, with its title, its note and its verdict.
"use strict";
{
  const R = (window.Reseed ??= {});
  const L = (R.lessons ??= {});
  const SYMBOLS = ["circle", "square", "diamond", "triangle-up", "cross", "triangle-down"];

  /** The truth as a paint. Groups differ in shape as well as in colour. */
  function truthPaint(truth) {
    const isShare = truth.name === "position" && truth.values?.every((value) => value >= 0 && value <= 1);
    const paint = R.columnPaint(truth.name, isShare ? { ...truth, range: [0, 1] } : truth);
    if (truth.categories)
      paint.swatches.slice(1).forEach((swatch, i) => (swatch.symbol = SYMBOLS[i % SYMBOLS.length]));
    return paint;
  }

  /** Give each cluster's outline the colour of the group that most of its points belong to. */
  function matchColors(clusters, { categories, codes }) {
    for (const cluster of categories ? clusters : []) {
      const counts = categories.map(() => 0);
      for (const point of cluster.members) counts[Math.max(0, codes[point])] += 1;
      cluster.color = counts.indexOf(Math.max(...counts));
    }
  }

  /** The map, and `place`, which takes any spot from the server's units to the map's. */
  function fit({ numbers, axes, show }) {
    const origin = show === "arrows" ? Array(axes).fill(0) : []; // kept in view, but not drawn as a point
    const whole = R.fitted(Float32Array.from([...numbers, ...origin]), axes);
    const [x, y, z] = [whole.x, whole.y, whole.z].map((values) => values?.slice(0, numbers.length / axes));
    const place = (a, b) => [x[0] + (a - numbers[0]) / whole.scale, y[0] + (b - numbers[1]) / whole.scale];
    return { x, y, z, scale: whole.scale, place };
  }

  L.Card = class {
    constructor(parent, index, onDraw) {
      Object.assign(this, { index, panel: null });
      this.parts = {
        title: R.el("h3"),
        map: R.el("div"),
        player: R.el("div.lesson-player"),
        note: R.el("p.lesson-note"),
        verdict: R.el("button.quiet.lesson-verdict", {
          onclick: () => R.view.set({ map: index, picked: null }),
        }),
      };
      this.element = R.el("section.panel.lesson-card", null, Object.values(this.parts));
      parent.append(this.element);
      this.solid = new R.SolidMap(this.parts.map, { onSelect: (rows) => this.#select(rows) });
      this.player = new L.Player(this.parts.player, onDraw);
      this.#bare = new R.Stage({}, { onDraw });
    }

    #bare;
    #followed = null;
    #paint = R.memo();
    #drawn = R.memo();

    get size() {
      return this.map.x.length;
    }

    get key() {
      return this.panel.run.pca ? "pca" : R.runKey(this.panel.run);
    }

    take(panel) {
      this.element.hidden = !panel;
      if (panel === this.panel) return;
      const moved = !R.same(panel?.numbers, this.panel?.numbers);
      this.panel = panel;
      if (!panel) return;
      if (moved) {
        this.map = fit(panel);
        this.solid.view.plot.zoom(null);
      }
      R.fill(this.parts.title, panel.title);
      R.fill(this.parts.note, L.prose(panel.note));
      this.parts.map.setAttribute("aria-label", panel.title);
      this.parts.map.setAttribute("role", "group");
    }

    /** By the truth where there is one, and otherwise by verdict. The same object while nothing changes. */
    paintFor(verdicts) {
      const { truth } = this.panel;
      if (truth && verdicts) matchColors(verdicts.clusters, truth);
      return this.#paint([this.map, truth?.name ?? verdicts, R.css("lit")], () =>
        truth ? truthPaint(truth) : R.clusterPaint(this.size, verdicts?.clusters),
      );
    }

    draw({ study, selection, focused, step, ask }) {
      const { panel, parts } = this;
      const verdicts = study && this.#verdicts(study);
      const frame = this.player.show(panel, step, () => ask(`film/${this.index}`));
      parts.verdict.hidden = !panel.run;
      parts.verdict.textContent = study?.error ?? R.headline(verdicts);
      parts.verdict.setAttribute("aria-pressed", focused);
      this.element.classList.toggle("focused", focused);

      const shown = [verdicts, selection, frame, this.paintFor(verdicts)];
      this.#drawn([panel, ...shown], () => this.#drawMap(...shown));
    }

    #drawMap(verdicts, selection, frame, paint) {
      const { panel } = this;
      // Outlines and their tags would hide a drawing or the named words, and do not fit an early frame.
      const isBusy = frame || panel.point !== null || (panel.named && !selection);
      const clusters = isBusy ? undefined : verdicts?.clusters;
      const label = panel.labels && ((point) => panel.labels[point]);
      this.solid.show({
        map: frame ?? this.map,
        paint,
        mode: "verdict",
        selection,
        clusters,
        chosen: clusters?.find(({ members }) => R.sameRows(members, selection)),
        name: label,
        label:
          label && panel.show !== "arrows" ? (point) => (this.#coversName(point) ? "" : label(point)) : null,
        decorate: (context, screen) => L.decorate(context, screen, panel, frame ?? this.map),
      });
    }

    /** A sweep brings the verdicts on its own maps. Any other map then waits for its reseeds on a bare stage. */
    #verdicts(study) {
      const { key, panel } = this;
      const known = study.verdicts.get(key);
      const isOwn =
        !panel.run.pca &&
        study.info.perplexities.includes(panel.run.perplexity) &&
        study.info.seeds.includes(panel.run.seed);
      if (known?.final || isOwn || study.focus === key) return known;
      if (study.status?.idle && this.#followed !== panel) {
        this.#followed = panel;
        this.#bare.show(panel.spec, panel.run);
      }
      return (this.#bare.study?.info.id === study.info.id && this.#bare.study.verdicts.get(key)) || known;
    }

    /** Whether a point's own label would run into one of the named words, which are written above their points. */
    #coversName(point) {
      const [{ toX, toY }, { x, y }, { labels, named }] = [this.solid.view.plot.frame, this.map, this.panel];
      return labels.slice(0, named).some((word, row) => {
        const [right, up] = [toX(x[point]) - toX(x[row]), toY(y[row]) - toY(y[point])];
        return (
          up > -10 &&
          up < 32 &&
          right < 5 * word.length &&
          right > -5 * word.length - 7 * labels[point].length
        );
      });
    }

    #select(rows) {
      const { point, run } = this.panel;
      const origin = rows && run && !run.pca ? { perplexity: run.perplexity, seed: run.seed } : null;
      if (point === null) R.view.set({ picked: rows, origin, ...(run && { map: this.index }) });
      else if (rows) R.view.set({ point: rows[0] });
    }
  };
}
