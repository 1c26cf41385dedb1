// The Compare page: it keeps one card for each map in the view, and links their hover, selection and colour.
"use strict";
{
  const R = (window.Reseed ??= {});
  const C = (R.compare ??= {});
  const HINT =
    "Hover over a point to see its true neighbours. Click a cluster or lasso any points to light them in every map.";

  class Page {
    constructor() {
      this.cards = [];
      this.redraw = R.batched(() => this.#draw());
      this.side = new C.Side(R.byId("compare-side"), this.redraw);
      this.#twin = new R.Latest(() => this.follow());
      this.search = R.searchBox(
        R.byId("compare-search"),
        (text) => this.first().study.ask("search", null, { text }),
        found,
      );
    }

    #twin;
    #twinOf = null;
    #hovered = null;
    #chosen = null;
    #neighbors = new WeakMap(); // an asker for each card
    #once = { about: R.memo(), actions: R.memo(), legend: R.memo(), bar: R.memo(), first: R.memo() };

    first() {
      return this.cards[0];
    }

    /** Make the cards match the view. */
    follow() {
      const [{ twin }, maps] = [R.view.get(), C.maps()];
      const wanted = (twin ? maps.slice(0, 1) : maps).map((map, place) => ({
        place,
        map,
        spec: C.specOf(map),
      }));
      const twinSpec = twin && this.#twinSpec(wanted[0].spec);
      if (twinSpec) wanted.push({ place: "twin", map: maps[0], spec: twinSpec });
      for (const card of this.cards) if (!wanted.some(({ place }) => place === card.place)) card.close();
      const holder = R.byId("compare-maps");
      R.byId("compare").classList.toggle("many", !twin && maps.length > 2);
      this.cards = wanted.map(({ place, map, spec }) => {
        const card = this.cards.find((own) => own.place === place) ?? new C.Card(place, this);
        if (!card.element.isConnected) holder.append(card.element);
        card.show(map, spec, { color: this.#color(), removable: !twin && maps.length > 2 });
        return card;
      });
      this.#once.actions([Boolean(twin), maps.length], () =>
        C.refill(R.byId("compare-actions"), actions(Boolean(twin), maps.length)),
      );
    }

    hover(card, point) {
      this.#hovered = point === null ? null : { card, point };
      this.#mark();
    }

    /** Maps of one sweep wait for the same fits, so Cancel and Resume on one must reach the others. */
    keepPace({ study }) {
      const sharing = this.cards
        .map((card) => card.study)
        .filter((other) => other !== study && other?.info.id === study.info.id);
      for (const other of sharing) other[study.paused ? "pause" : "resume"]();
    }

    #color() {
      return R.view.get().color ?? "verdict";
    }

    /** The twin depends only on the rows and the metric, so it stays while map A's other settings change. */
    #twinSpec(spec) {
      const { study } = this.first() ?? {};
      const rowsOf = ({ data, subset, metric }) => JSON.stringify([data, subset, metric]);
      if (study && rowsOf(study.spec) === rowsOf(spec)) {
        const ask = async () => ({
          ...(await study.ask("compare/twin", {})),
          metric: study.info.metric,
          subset: { count: study.info.n },
        });
        this.#twinOf = { rows: rowsOf(spec), ...this.#twin.get([rowsOf(spec)], 0, ask) };
      }
      const { value, error } = this.#twinOf?.rows === rowsOf(spec) ? this.#twinOf : {};
      R.byId("compare-maps").dataset.message = error ?? "Drawing the noise twin…";
      return value && { ...spec, ...value };
    }

    #draw() {
      const first = this.first();
      // The other maps take their colours from map A, and the twin takes its rows.
      this.#once.first([first.study, first.verdicts], () => this.follow());
      this.#chosen = this.side.judge(this.cards);
      this.side.show(this.cards, this.#chosen);
      this.#showAbout(first);
      const paint = this.cards.map(({ study, dressed }) => study && dressed.paint).find((own) => own?.title);
      this.#once.legend([paint], () =>
        R.fill(R.byId("compare-legend"), paint && R.legend(paint, (rows) => C.select(rows, "labels"))),
      );
      this.#mark();
    }

    #showAbout({ study }) {
      const notes = study ? [...study.info.warnings, study.status?.warning].filter(Boolean) : [];
      this.#once.about([study, notes.join(), this.#color()], () => {
        R.fill(
          R.byId("compare-notes"),
          notes.map((note) => R.el("p", null, note)),
        );
        if (!study) return R.fill(R.byId("compare-showing"));
        const { n, total, how, dimensions, metric, data, title, labels, columns } = study.info;
        R.listData(data, title);
        Object.assign(this.search, {
          ...(!labels && { value: "" }),
          disabled: !labels,
          placeholder: labels ? "Find a label" : "No labels to search",
        });
        const details = ` · ${R.count(dimensions)}-d · ${metric === "cosine" ? "cosine" : "Euclidean"}`;
        R.fill(
          R.byId("compare-showing"),
          R.el("b", { title: how }, `Showing ${R.count(n)} of ${R.count(total)}`),
          " rows",
          R.el("span.muted", null, details),
        );
        const options = C.colorOptions(columns);
        R.setProps("compare-color", {
          options,
          value: options.some(({ value }) => value === this.#color()) ? this.#color() : "verdict",
        });
      });
    }

    /** Draw lines from the hovered point, or else from a single selected one. The twin's points are its own. */
    #mark() {
      const chosen = this.#chosen;
      const pinned = chosen?.rows.length === 1 ? { card: chosen.card, point: chosen.rows[0] } : null;
      const live = (spot) =>
        this.cards.includes(spot?.card) && spot.point < spot.card.study?.info.n ? spot : null;
      const { card, point } = live(this.#hovered) ?? live(pinned) ?? {};
      const others = card ? this.#trueNeighbors(card, point) : [];
      for (const own of this.cards) own.view.mark(own.isTwin === card?.isTwin ? point : null, others);
      const sources = [card, point, others.length, chosen?.rows, chosen?.cluster, chosen?.error];
      const content = () =>
        others.length
          ? neighborLine(card.study, point, others)
          : chosen
            ? verdictLine(chosen)
            : R.el("p.muted", null, HINT);
      this.#once.bar(sources, () => C.refill(R.byId("compare-bar"), content()));
    }

    #trueNeighbors(card, point) {
      const { study } = card;
      if (!this.#neighbors.has(card)) this.#neighbors.set(card, C.asker("compare/neighbors", this.redraw));
      const table = study.status?.finished.length && this.#neighbors.get(card)(study).value;
      const k = table && table.length / study.info.n;
      return table ? [...table.subarray(point * k, (point + 1) * k)] : [];
    }
  }

  function actions(twin, count) {
    const add = {
      onclick: C.add,
      disabled: twin || count === C.LETTERS.length ? "" : null,
      "data-focus": "add",
    };
    const toggle = {
      onclick: () => R.view.set({ twin: twin ? null : true, clump: null }),
      title: "Put map A beside a Gaussian with the same mean and covariance",
      "aria-pressed": twin,
      "data-focus": "twin",
    };
    return [R.el("button", add, "+ Add a map"), R.el("button", toggle, twin ? "✓ Noise twin" : "Noise twin")];
  }

  function neighborLine(study, point, others) {
    const name = (row) => R.shorten(study.label(row), 28);
    const lead = R.el(
      "span.muted",
      null,
      ` is nearest, by ${C.metricName(study.info)} in the full space, to `,
    );
    return R.el("p", null, R.el("b", null, name(point)), lead, others.map(name).join(", "));
  }

  function verdictLine({ rows, cluster, error }) {
    return [
      R.verdictBadge(cluster ?? { status: "checking" }),
      R.el("p", { "aria-live": "polite" }, [
        R.el("b", null, R.shorten(cluster?.name ?? "Selection", 40)),
        R.el("span.muted", null, ` · ${R.plural(rows.length, "point")} · `),
        error ?? cluster?.sentence ?? "Weighing the evidence…",
      ]),
      R.el("button", { onclick: () => C.reveal("selection"), "data-focus": "evidence" }, "Evidence"),
      R.el("button.quiet.icon", { onclick: () => C.select(null), "aria-label": "Clear the selection" }, "×"),
    ];
  }

  function found({ label, point }) {
    if (point !== null) return C.select([point], 0);
    R.view.set({
      subset: { kind: "near", count: 500, values: [label] },
      selection: [0],
      picked: null,
      clump: null,
    });
  }

  (window.dash_clientside ??= {}).compare = {
    start() {
      C.page = new Page();
      R.view.watch(() => C.page.follow());
      R.onEscape(() => C.select(null));
    },

    color() {
      const changed = R.changedControl();
      if (changed) R.view.set({ color: changed.value });
    },
  };
}
