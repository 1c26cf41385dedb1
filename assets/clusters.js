// The list of a map's clusters, with each one's verdict and checks.
"use strict";
{
  const R = (window.Reseed ??= {});
  const CHECKS = ["seed", "perplexity", "cosine"];

  /** What the page calls a check: the ladder's and the metric's real names. */
  R.checkTitle = (name, { ladder, metric }) =>
    ({ perplexity: ladder, cosine: metric === "cosine" ? "cosine" : "Euclidean" })[name] ?? name;

  R.checkMark = ({ passed, close }) => {
    const [kind, mark] = passed === null ? ["checking", "…"] : passed ? ["passed", "✓"] : ["failed", "✕"];
    return R.el(`span.mark.${kind}.${close ? "close" : ""}`, { role: "img", "aria-label": kind }, mark);
  };

  R.verdictBadge = ({ status, closeCall }) => {
    const words = {
      trusted: "✓ Trusted",
      flagged: "! Flagged",
      checking: "Checking…",
      unjudged: "Not judged",
    }[status];
    return R.el(`span.verdict.${status}`, null, words + (closeCall ? ", a close call" : ""));
  };

  /** "6 of 24 clusters can be trusted", or what stands in its place. */
  R.headline = (verdicts) => {
    if (!verdicts) return "Looking for clusters…";
    const { clusters, unjudged } = verdicts;
    if (unjudged) return unjudged;
    if (!clusters.length) return "This map shows no clusters";
    if (clusters.some(({ status }) => status === "checking"))
      return `Checking ${R.plural(clusters.length, "cluster")}…`;
    const trusted = clusters.filter(({ status }) => status === "trusted").length;
    return `${trusted} of ${R.plural(clusters.length, "cluster")} can be trusted`;
  };

  R.ClusterList = class {
    constructor(element, onSelect) {
      Object.assign(this, { element, onSelect });
      element.addEventListener("keydown", (event) => {
        const next = { ArrowDown: "nextElementSibling", ArrowUp: "previousElementSibling" }[event.key];
        const row = next && event.target.closest(".cluster")?.[next];
        if (!row) return;
        event.preventDefault();
        row.focus();
        row.click();
      });
    }

    #rows = new Map();
    #built = R.memo();
    #revealed = R.memo();

    show(info, verdicts, { chosen, mode }) {
      this.#built([info, verdicts, mode, R.css("lit")], () => this.#build(info, verdicts, mode));
      const entry = this.#rows.get(chosen) ?? this.#rows.values().next().value;
      for (const [cluster, row] of this.#rows) {
        row.setAttribute("aria-pressed", cluster === chosen);
        row.tabIndex = row === entry ? 0 : -1;
      }
      this.#revealed([chosen], () => this.#rows.get(chosen)?.scrollIntoView({ block: "nearest" }));
    }

    clear() {
      this.#built = R.memo();
      R.fill(this.element);
    }

    #build(info, verdicts, mode) {
      const row = (cluster) => {
        const inside = cluster.inside && R.el("small", null, `in ${cluster.inside}`);
        return R.el(
          `button.cluster.${cluster.status}`,
          { title: `${cluster.name}: ${cluster.sentence}`, onclick: () => this.onSelect(cluster.members) },
          R.el("i.chip", {
            style: `--chip:${R.clusterColor(cluster, mode)}`,
            role: "img",
            "aria-label": cluster.status,
          }),
          R.el("span.name", null, cluster.name, inside),
          R.el("span.size", null, R.count(cluster.members.length)),
          CHECKS.map((name) => R.checkMark(cluster.checks[name])),
        );
      };
      const hadFocus = this.element.contains(document.activeElement);
      const scrolled = this.element.querySelector(".rows")?.scrollTop ?? 0;
      this.#rows = new Map(verdicts?.clusters.map((cluster) => [cluster, row(cluster)]));
      const heads = CHECKS.map((name) => R.checkTitle(name, info));
      const short = (title) =>
        ({ perplexity: "perp", n_neighbors: "nbrs", cosine: "cos", Euclidean: "Eucl" })[title] ?? title;
      const rows = R.el("div.rows", null, [...this.#rows.values()]);
      R.fill(this.element, [
        R.el("h1", { "aria-live": "polite" }, R.headline(verdicts)),
        this.#rows.size > 0 &&
          R.el(
            "div.heads",
            null,
            R.el("span", null, "points"),
            heads.map((title) => R.el("abbr", { title: `${title} check` }, short(title))),
          ),
        rows,
      ]);
      rows.scrollTop = scrolled;
      if (hadFocus) rows.firstChild?.focus({ preventScroll: true });
    }
  };
}
