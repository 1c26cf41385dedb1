// Judge my labels: a verdict for each value of a metadata column.
"use strict";
{
  const R = (window.Reseed ??= {});
  const C = (R.compare ??= {});

  function summary({ clusters, values, missing }) {
    const trusted = clusters.filter(({ status }) => status === "trusted").length;
    const left = [
      values > clusters.length &&
        `Only the ${clusters.length} most common of ${R.count(values)} values are judged.`,
      missing > 0 && `Left out for having no value: ${R.plural(missing, "row")}.`,
    ];
    return [
      R.el("h3", null, `${trusted} of ${R.plural(clusters.length, "label")} can be trusted as a cluster`),
      R.el("p.small", null, left.filter(Boolean).join(" ")),
    ];
  }

  /** Returns a function that draws the tab. Its `judged` are the verdicts on show. */
  C.labelsTab = (element, redraw) => {
    const [ask, once] = [C.asker("compare/labels", redraw), R.memo()];
    const [top, rows] = [R.el("div.compare-column"), R.el("div.clusters")];
    const list = new R.ClusterList(rows, (members) => C.select(members, "labels"));
    R.fill(element, top, rows);

    function introduce({ columns }, column, answer) {
      const title = R.el("h2", null, "Do my labels hold as clusters?");
      if (!columns.length) {
        const onclick = () => R.view.open("digits", { tab: "labels", color: "column:digit" });
        const text =
          "This data has no metadata columns. Open a table with a column of classes or topics, and each of its values gets a verdict.";
        return [
          title,
          R.el("p", null, text),
          R.el("button", { onclick }, "Try it on the handwritten digits"),
        ];
      }
      const menu = C.menu(
        "Column to judge",
        columns.map((name) => [name, R.shorten(name, 40)]),
        column,
        (name) => R.view.set({ column: name }),
      );
      const paint = R.el(
        "button",
        { onclick: () => R.view.set({ color: `column:${column}` }), "data-focus": "paint" },
        "Colour by it",
      );
      return [
        title,
        R.el(
          "p",
          null,
          "The rows of each value face the same checks as a cluster, in map A's sweep. A flagged label may still be right: it is just not one separate clump.",
        ),
        R.el("div.control", null, menu, paint),
        answer.value
          ? summary(answer.value)
          : C.pending(answer, "The verdicts come when map A's sweep is fitted and each value is checked."),
      ];
    }

    return function draw([{ study }], chosen) {
      const { columns } = study.info;
      const column = columns.includes(R.view.get().column) ? R.view.get().column : columns[0];
      const answer = columns.length && C.isSwept(study) ? ask(study, { column }) : {};
      once([study, column, answer.value, answer.error], () =>
        C.refill(top, introduce(study.info, column, answer)),
      );
      draw.judged = answer.value && { study, clusters: answer.value.clusters };
      if (!answer.value) return list.clear();
      list.show(study.info, answer.value, {
        chosen: answer.value.clusters.find(({ members }) => R.sameRows(members, chosen?.rows)),
        mode: "verdict",
      });
    };
  };
}
