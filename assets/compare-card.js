// One of the compared maps, with its controls above it and its scores below.
"use strict";
{
  const R = (window.Reseed ??= {});
  const C = (R.compare ??= {});
  const FULL_NAMES = 15; // trusted clusters; with more, their tags would hide the map
  const SLIDERS_ICON = "M3 5h7M13 5h2M3 13h2M8 13h7M11.5 3v4M6.5 11v4";

  /** A crowded map has room for one word of a cluster's name. */
  const briefly = (cluster) => ({ ...cluster, name: cluster.name.replace(/, .*/s, ", …") });

  C.Card = class {
    /** `place` is the map's number on the page, or "twin". `page` has `redraw`, `hover`, `keepPace` and `first`. */
    constructor(place, page) {
      Object.assign(this, { place, page, isTwin: place === "twin", dressed: {}, quality: {} });
      this.name = this.isTwin ? "Noise twin" : `Map ${C.LETTERS[place]}`;
      this.parts = { head: R.el("header"), map: R.el("div"), progress: R.el("div"), foot: R.el("footer") };
      const { head, map, progress, foot } = this.parts;
      this.element = R.el(
        "section.panel.compare-card",
        { "aria-label": this.name },
        head,
        R.el("div.stage", null, map, progress),
        foot,
      );
      const solid = new R.SolidMap(map, {
        onSelect: (rows) => C.select(rows, place, this.origin),
        onHover: (point) => page.hover(this, point),
      });
      this.view = solid.view;
      this.stage = new R.Stage({ progress }, { onChange: () => {}, onDraw: () => this.#drawn() });
      progress.addEventListener("click", ({ target }) => target.matches("button") && page.keepPace(this));
      // The stage picks the picture. Colour and selection come from the page, which links the maps.
      const mark = (...marks) => this.view.mark(...marks);
      this.stage.map = {
        plot: this.view.plot,
        mark,
        show: (scene) => solid.show(scene && this.#dress(scene)),
      };
      this.#painter = new C.Painter(this.stage.redraw);
      this.#measure = C.asker("compare/quality", this.stage.redraw);
    }

    #painter;
    #measure;
    #brief = R.memo();
    #head = R.memo();
    #foot = R.memo();
    #closed = false;

    get study() {
      return this.stage.study;
    }

    get key() {
      return this.stage.key;
    }

    get verdicts() {
      return this.study?.verdicts.get(this.key);
    }

    /** The run whose own map is left out of the evidence, or null for a map that is no part of it. */
    get origin() {
      return this.key === "pca" || C.tuningOf(this.map).start === "pca" ? null : this.stage.run;
    }

    get title() {
      const method = C.METHODS[C.methodOf(this.map)];
      const flat =
        this.key === "pca" ? method : `${method}, ${this.study.info.ladder} ${this.stage.run.perplexity}`;
      return this.study.info.axes === 3 ? `3‑D ${flat}` : flat;
    }

    show(map, spec, { color, removable }) {
      Object.assign(this, { map, color, removable });
      const run = () => C.runOf(map, this.study.info); // the stage asks only once it knows the sweep
      this.stage.show(spec, {
        pca: map.method === "pca",
        get perplexity() {
          return run().perplexity;
        },
        get seed() {
          return run().seed;
        },
        color: () => null,
      });
    }

    close() {
      this.#closed = true;
      this.stage.map = null;
      this.study?.close();
      window.Plotly?.purge(this.view.parts.points);
      this.view.show(null);
      this.element.remove();
    }

    #dress(scene) {
      const { study } = this;
      const chosen = C.chosen(study.info.n);
      const selection = chosen && (chosen.picked === "twin") === this.isTwin ? chosen.rows : null;
      const { note, ...dressed } = (this.dressed = this.#painter.dress(this, this.page.first(), this.color));
      const crowded =
        this.page.cards.length > 2 ||
        dressed.clusters?.filter(({ status }) => status === "trusted").length > FULL_NAMES;
      const clusters = crowded
        ? this.#brief([dressed.clusters], () => dressed.clusters?.map(briefly))
        : dressed.clusters;
      const shares =
        scene.axes && scene.map.z && study.info.explained.map((share) => `${(100 * share).toFixed(1)}%`);
      const notes = [
        this.isTwin && "Gaussian noise with the mean and covariance of A",
        shares && `PC 1 to 3 hold ${shares.join(", ")} of variance`,
        ...C.describeTuning(C.tuningOf(this.map)),
        note,
      ];
      return {
        ...scene,
        ...dressed,
        clusters,
        selection,
        chosen: clusters?.find(({ members }) => R.sameRows(members, selection)),
        caption: study.maps.has(this.key) ? notes.filter(Boolean).join(" · ") : scene.caption,
        axes: shares ? shares.map((_, i) => `PC ${i + 1}`) : scene.axes,
      };
    }

    #drawn() {
      const { study, parts, stage } = this;
      if (this.#closed) return study?.close();
      parts.map.dataset.message = stage.error ?? "Opening…";
      this.quality = study?.maps.has(this.key) ? this.#measure(study, { run: this.key }) : {};
      this.#head([JSON.stringify(this.map), study, this.removable], () =>
        C.refill(parts.head, this.#controls()),
      );
      const sources = [this.verdicts, this.quality.value, this.quality.error, stage.error, R.css("lit")];
      this.#foot(sources, () => C.refill(parts.foot, !stage.error && this.#scores()));
      this.page.redraw();
    }

    #controls() {
      const { map, study, name } = this;
      const letter = R.el("b.compare-letter", null, this.isTwin ? name : C.LETTERS[this.place]);
      if (this.isTwin) return [letter, R.el("span.muted", null, "mapped with the settings of A")];
      const [method, tuning] = [C.methodOf(map), C.tuningOf(map)];
      const change = (patch) => C.change(this.place, patch);
      const menu = (key, word, values, value) =>
        C.menu(
          `${name}: ${word}`,
          values.map((own) => [own, `${word} ${own}`]),
          value,
          (own) => change({ [key]: own }),
        );
      const button = (kind, title, onclick, content, more) =>
        R.el(
          `button.quiet.${kind}`,
          { title, "aria-label": `${name}: ${title}`, "data-focus": title, onclick, ...more },
          content,
        );
      const [run, solid] = [study && method !== "pca" && this.stage.run, tuning.dimensions === 3];
      const icon = R.el("svg", { viewBox: "0 0 18 18" }, R.el("path", { d: SLIDERS_ICON }));
      return [
        letter,
        C.menu(`${name}: method`, Object.entries(C.METHODS), method, (own) => change({ method: own })),
        run &&
          R.el("div.run", null, [
            menu("perplexity", study.info.ladder, study.info.perplexities, run.perplexity),
            tuning.start !== "pca" && menu("seed", "seed", study.info.seeds, run.seed),
          ]),
        button("solid", "3-D", () => change({ tuning: { dimensions: solid ? null : 3 } }), "3-D", {
          "aria-pressed": solid,
        }),
        method !== "pca" && button("icon", "Settings", () => C.openTuning(this.place), icon),
        this.removable && button("icon", "Remove", () => C.remove(this.place), "×"),
      ];
    }

    #scores() {
      const { value } = this.quality;
      const score = (name) => {
        const [word, meaning] = C.MEASURES[name];
        const title = value ? `${meaning} ${C.basis(value, this.study.info)}` : meaning;
        return R.el(
          "div",
          { title, "data-measure": name },
          R.el("dt", null, word),
          R.el("dd", null, value ? C.score(value[name], name) : "–"),
        );
      };
      const title = `${this.name}: Shepard plot`;
      const enlarge = {
        title: "Shepard plot: click to enlarge",
        "aria-label": title,
        "data-focus": title,
        onclick: () => C.reveal("distances"),
      };
      return [
        R.el("div", null, [
          R.el("h2", null, R.headline(this.verdicts)),
          this.quality.error
            ? C.pending(this.quality)
            : R.el("dl", null, ["recall", "trustworthiness", "correlation"].map(score)),
        ]),
        value && R.el("button", enlarge, C.shepard(value.shepard, 52)),
      ];
    }
  };
}
