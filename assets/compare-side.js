// The panel beside the compared maps, and the verdict on the selection.
"use strict";
{
  const R = (window.Reseed ??= {});
  const C = (R.compare ??= {});
  const TABS = {
    ladder: "Perplexity",
    distances: "Distances",
    labels: "Judge my labels",
    selection: "Selection",
  };

  /** Open a tab from elsewhere on the page. Below three or four maps it may be out of sight. */
  C.reveal = (tab) => {
    R.view.set({ tab });
    R.byId("compare-side").scrollIntoView({ block: "nearest" });
  };

  function selectionTab(element) {
    let owner;
    const [source, body] = [R.el("p.small"), R.el("div")];
    const evidence = new R.Evidence(body, {
      onClear: () => C.select(null),
      onPoint: (point) => C.page.hover(owner, point),
    });
    R.fill(element, body, source);
    return (_, chosen) => {
      owner = chosen?.card;
      R.fill(
        source,
        chosen
          ? chosen.source
          : "Click a cluster, a band or a label, or lasso any points, to see the evidence on them here.",
      );
      if (chosen) evidence.show(owner.study, { ...chosen, selection: chosen.rows });
      else evidence.clear();
    };
  }

  C.Side = class {
    constructor(element, redraw) {
      const makers = {
        ladder: C.ladderTab,
        distances: C.distancesTab,
        labels: C.labelsTab,
        selection: selectionTab,
      };
      this.tabs = Object.entries(TABS).map(([name, title]) => {
        const button = R.el("button.quiet", { onclick: () => R.view.set({ tab: name }) }, title);
        const body = R.el("div.compare-tab", { "data-tab": name });
        return { name, button, body, draw: makers[name](body, redraw) };
      });
      R.fill(
        element,
        R.el(
          "div.compare-tabs",
          null,
          this.tabs.map(({ button }) => button),
        ),
        this.tabs.map(({ body }) => body),
      );
      this.#verdict = new R.Latest(redraw);
    }

    #verdict;

    show(cards, chosen) {
      const open = this.tabs.find(({ name }) => name === R.view.get().tab) ?? this.tabs[0];
      for (const tab of this.tabs) {
        tab.button.setAttribute("aria-pressed", tab === open);
        tab.body.hidden = tab !== open || !cards[0].study;
      }
      if (cards[0].study) open.draw(cards, chosen);
    }

    /** The selection with its verdict. A map is no evidence for what was picked in it, so that matters. */
    judge(cards) {
      const chosen = cards[0].study && C.chosen(cards[0].study.info.n);
      if (!chosen) return null;
      const { rows, picked } = chosen;
      const card = cards.find(({ place }) => place === picked) ?? (picked === "twin" ? null : cards[0]);
      if (!card?.study) return null;
      const { key, origin, source, known } = this.#whence(card, picked);
      const { study } = card;
      const listed = known?.find(({ members }) => R.sameRows(members, rows));
      const ask = () => study.ask("judge", { rows }, { run: key });
      const { value = null, error } = listed
        ? { value: listed }
        : this.#verdict.get([study, key, rows], study.status?.finished.length, ask);
      return { ...chosen, card, origin, source, cluster: value, error };
    }

    #whence(card, picked) {
      const { info } = card.study;
      if (picked === "labels") {
        const { judged } = this.tabs.find(({ name }) => name === "labels").draw;
        const known = judged?.study === card.study ? judged.clusters : null;
        return { key: "pca", origin: null, known, source: "Judged against every map of map A's sweep." };
      }
      const runs = info.perplexities.flatMap((perplexity) =>
        info.seeds.map((seed) => ({ perplexity, seed })),
      );
      const run =
        runs.find((own) => R.runKey(own) === picked) ?? card.stage.pickedElsewhere(R.view.get().origin);
      const key = run ? R.runKey(run) : card.key;
      const where = run
        ? `at ${info.ladder} ${run.perplexity}, seed ${run.seed}`
        : card.isTwin
          ? "in the noise twin"
          : `in map ${C.LETTERS[card.place]}`;
      const origin = run && C.tuningOf(card.map).start !== "pca" ? run : card.origin;
      return {
        key,
        origin,
        known: card.study.verdicts.get(key)?.clusters,
        source: `Judged as picked ${where}, against the other maps of that sweep.`,
      };
    }
  };
}
