// A lesson's maps side by side, and beside them the verdicts on the one in focus.
"use strict";
{
  const R = (window.Reseed ??= {});
  const L = (R.lessons ??= {});

  /** One sweep's grid, cluster list and evidence. Maps of the same data share one. */
  class Side {
    constructor(parent, onDraw) {
      const parts = {
        grid: R.el("div"),
        progress: R.el("div"),
        clusters: R.el("div.clusters"),
        evidence: R.el("div"),
      };
      [this.title, this.link] = [R.el("b"), R.el("a", null, "Open in Explore")];
      this.element = R.el(
        "div.lesson-verdicts",
        null,
        R.el("header", null, this.title, this.link),
        Object.values(parts),
      );
      this.stage = new R.Stage(parts, { onDraw, onChange: (change) => this.#changed(change) });
      parent.append(this.element);
    }

    #shown = R.memo();

    show(card, selection) {
      this.#shown([card.panel, selection, R.css("lit")], () => this.#draw(card, selection));
    }

    #draw(card, selection) {
      const { spec, run, title, truth } = card.panel;
      const color = truth ? (study, key) => card.paintFor(study.verdicts.get(key)) : "verdict";
      this.stage.show(spec, { ...run, selection, color, origin: R.view.get().origin });
      this.title.textContent = title;
      const view = {
        data: spec.data,
        metric: spec.metric,
        ...(spec.tuning.smoothing === "none" ? {} : { tuning: spec.tuning }),
        ...(run.pca ? { method: "pca" } : { perplexity: run.perplexity, seed: run.seed }),
        ...(selection && { selection, origin: R.view.get().origin ?? null }),
      };
      this.link.href = R.root + R.view.encode(view);
    }

    #changed({ selection, origin, ...run }) {
      if (selection !== undefined) R.view.set({ picked: selection, origin });
      else this.onRun(run);
    }
  }

  L.Board = class {
    constructor(element, side, onDraw) {
      Object.assign(this, { side, onDraw, cards: [], sides: [], element: R.el("div.lesson-maps") });
      element.append(this.element);
      R.onEscape(() => R.view.set({ picked: null }));
    }

    show({ panels, tables }, view, ask) {
      this.#deal(panels, tables.length);
      const judged = this.cards.filter((card) => card.panel?.run);
      const focus = judged.find((card) => card.index === view.map) ?? judged[0];
      const picked =
        Array.isArray(view.picked) && view.picked.every((row) => Number.isInteger(row) && row >= 0)
          ? view.picked
          : null;
      const specs = [...new Set(judged.map((card) => JSON.stringify(card.panel.spec)))];
      const sideOf = (card) => card.panel.run && this.sides[specs.indexOf(JSON.stringify(card.panel.spec))];
      const selectionOf = (card) =>
        picked?.length && picked.every((row) => row < card.size) && card.size === (focus ?? card).size
          ? picked
          : null;

      while (this.sides.length < specs.length) this.sides.push(new Side(this.side, this.onDraw));
      this.side.hidden = !focus;
      for (const side of this.sides) {
        const shown = [focus, ...judged].find((card) => card && sideOf(card) === side);
        side.element.hidden = !shown || shown !== focus;
        side.onRun = (run) => this.#peek(shown, run);
        if (shown) side.show(shown, selectionOf(shown));
      }
      for (const card of this.cards.slice(0, panels.length)) {
        card.draw({
          study: sideOf(card)?.stage.study,
          selection: selectionOf(card),
          focused: card === focus,
          step: view.step,
          ask,
        });
      }
    }

    #deal(panels, tables) {
      while (this.cards.length < panels.length)
        this.cards.push(new L.Card(this.element, this.cards.length, this.onDraw));
      this.cards.forEach((card, i) => {
        card.take(panels[i]);
        const key = (panel) => panel?.truth && [panel.truth.name, panel.truth.categories];
        card.element.classList.toggle(
          "keyed",
          Boolean(key(panels[i])) && !R.same(key(panels[i]), key(panels[i - 1])),
        );
      });
      this.element.classList.toggle("two-rows", panels.length > 4);
      this.element.style.setProperty("--across", panels.length > 4 ? 3 : panels.length);
      this.element.parentNode.dataset.layout = !tables ? "maps" : panels.length > 1 ? "stacked" : "beside";
    }

    /** A click on a thumbnail goes to that map, if this lesson shows it. */
    #peek(card, run) {
      const same = (other) => other.panel?.run && R.same(other.panel.spec, card.panel.spec);
      const shown = this.cards.find((other) => same(other) && other.key === R.runKey(run));
      if (shown) return R.view.set({ map: shown.index });
      R.toast(
        "That map is not part of this lesson. “Open in Explore” shows every map of the sweep at full size.",
      );
    }
  };
}
