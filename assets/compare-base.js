// Helpers that the Compare page's scripts share.
"use strict";
{
  const R = (window.Reseed ??= {});
  const C = (R.compare ??= {});

  /** A function of (study, query) that gives {value}, {error} or, while it waits for the route, {}. */
  C.asker = (route, onAnswer) => {
    const latest = new R.Latest(onAnswer);
    let retries = 0;
    return (study, query = {}) => {
      const answer = latest.get([study, JSON.stringify(query)], retries, () => study.ask(route, null, query));
      if (answer.error && study.status?.idle === false) retries = -study.status.done; // the server is catching up
      return answer;
    };
  };

  /** Fill an element, and give the focus back to the control with the same `data-focus`. */
  C.refill = (element, ...children) => {
    const held = element.contains(document.activeElement) && document.activeElement.dataset.focus;
    R.fill(element, children);
    if (held) element.querySelector(`[data-focus="${CSS.escape(held)}"]`)?.focus({ preventScroll: true });
  };

  /** A native menu. `options` are [value, label] pairs, and `onPick` gets a value as it was given. */
  C.menu = (name, options, value, onPick, attributes) => {
    const onchange = ({ target }) => onPick(options[target.selectedIndex][0]);
    const items = options.map(([own, label]) =>
      R.el("option", { selected: own === value ? "" : null }, label),
    );
    return R.el("select", { "aria-label": name, "data-focus": name, onchange, ...attributes }, items);
  };

  C.isSwept = ({ status }) => status?.total > 0 && status.done === status.total;
  C.score = (value, name) => value.toFixed(name === "trustworthiness" ? 3 : 2).replace("-", "−");
  C.metricName = ({ metric }) => (metric === "cosine" ? "cosine" : "Euclidean distance");
  C.pending = ({ error }, text) => R.el(error ? "p.error" : "p.muted", null, error ?? text);

  C.MEASURES = {
    recall: ["Recall", "The share of a point's true neighbours that are also its nearest on the map."],
    trustworthiness: [
      "Trustworthiness",
      "1 if all neighbours on the map are true neighbours; about 0.5 for a random map.",
    ],
    correlation: [
      "Distance correlation",
      "Spearman's rank correlation between distances in the full space and on the map.",
    ],
    agreement: ["Seed agreement", "The share of neighbours that two seeds' maps have in common."],
  };

  /** What the measures were taken on, with any sampling. */
  C.basis = ({ k, rows, pairs }, { n }) => {
    const points =
      rows < n ? `a sample of ${R.count(rows)} of the ${R.count(n)} points` : `all ${R.count(n)} points`;
    const between =
      pairs < (n * (n - 1)) / 2 ? `a sample of ${R.count(pairs)} pairs` : `all ${R.count(pairs)} pairs`;
    return `Measured on ${k} neighbours of ${points}, and on ${between}.`;
  };
}
