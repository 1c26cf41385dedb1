// How the compared maps are coloured. One choice holds for all of them.
"use strict";
{
  const R = (window.Reseed ??= {});
  const C = (R.compare ??= {});
  const SAME = 0.2; // the Jaccard overlap from which a cluster takes another's colour
  const RELIABILITY = { kept: "True neighbours kept", steady: "Neighbours kept across seeds" };

  C.colorOptions = (columns) => [
    { value: "verdict", label: "Verdict" },
    { value: "first", label: "Clusters of map A" },
    ...Object.entries(RELIABILITY).map(([value, label]) => ({ value, label })),
    ...columns.map((name) => ({ value: `column:${name}`, label: name })),
  ];

  /** The server matches colours within a sweep. This matches those of another sweep to map A's. */
  function matched(clusters, reference) {
    const sets = reference.map(({ members }) => new Set(members));
    const pairs = clusters.flatMap(({ members }, own) =>
      sets.map((set, other) => {
        const shared = members.reduce((sum, point) => sum + set.has(point), 0);
        return { own, color: reference[other].color, overlap: shared / (set.size + members.length - shared) };
      }),
    );
    const colors = new Map();
    for (const { own, color } of pairs
      .filter(({ overlap }) => overlap >= SAME)
      .sort((a, b) => b.overlap - a.overlap)) {
      if (!colors.has(own) && ![...colors.values()].includes(color)) colors.set(own, color);
    }
    return clusters.map((cluster, own) => ({
      ...cluster,
      color: colors.get(own) ?? reference.length + cluster.members[0],
    }));
  }

  function sharePaint(title, shares) {
    const paint = R.columnPaint(title, { values: [...shares], range: [0, 1] });
    return {
      ...paint,
      ramp: { ...paint.ramp, low: "0%", high: "100%" },
      describe: (point) => R.percent(shares[point]),
    };
  }

  C.Painter = class {
    constructor(onAnswer) {
      this.ask = {
        kept: C.asker("compare/kept", onAnswer),
        steady: C.asker("compare/steady", onAnswer),
        column: C.asker("column", onAnswer),
      };
    }

    #matched = R.memo();
    #paint = R.memo();

    /** {paint, clusters, mode, note} for a card's scene. `first` is map A's card.
     *  Outlines have their clusters' colours, so they are left out where colour means something else. */
    dress(card, first, color) {
      const { n, columns } = card.study.info;
      const make = (source, paint) => this.#paint([color, n, source, R.css("lit")], paint);
      if (Object.hasOwn(RELIABILITY, color)) {
        const { value, error } = this.#reliability(card, color);
        const paint = () => (value ? sharePaint(RELIABILITY[color], value) : R.plainPaint(n));
        const mean =
          value && `${RELIABILITY[color]}: ${R.percent(value.reduce((a, b) => a + b) / n)} on average`;
        return { paint: make(value, paint), clusters: null, note: error ?? mean ?? "Measuring…" };
      }
      if (color === "first" && !card.isTwin) {
        const clusters = first.study?.info.n === n ? first.verdicts?.clusters : null;
        return {
          paint: make(clusters, () => R.clusterPaint(n, clusters, "cluster")),
          clusters: card === first ? clusters : null,
          mode: "cluster",
        };
      }
      const name = color.startsWith("column:") ? color.slice("column:".length) : null;
      const column = columns.includes(name) && this.ask.column(card.study, { name }).value;
      if (column) return { paint: make(column, () => R.columnPaint(name, column)), clusters: null };
      const clusters = this.#clusters(card, first);
      return { paint: make(clusters, () => R.clusterPaint(n, clusters)), clusters, mode: "verdict" };
    }

    #clusters({ study, verdicts, isTwin }, first) {
      const foreign = !isTwin && first.study && first.study.info.id !== study.info.id;
      const [own, reference] = [verdicts?.clusters, foreign && first.verdicts?.clusters];
      return own && reference ? this.#matched([own, reference], () => matched(own, reference)) : own;
    }

    #reliability({ study, key }, kind) {
      const { seeds } = study.info;
      if (kind === "steady" && key === "pca") return { error: "PCA has no seeds to compare" };
      if (kind === "steady" && seeds.length < 2) return { error: "The sweep has no other seed to compare" };
      const ready =
        study.maps.has(key) && (kind === "kept" ? study.status?.finished.length : C.isSwept(study));
      return ready ? this.ask[kind](study, { run: key }) : {};
    }
  };
}
