// The evidence on a selection: the verdict in a sentence, each check with its picture, and the members.
"use strict";
{
  const R = (window.Reseed ??= {});
  const [WIDTH, HEIGHT] = [120, 46];

  const picture = (description, ...parts) =>
    R.el("svg.picture", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": description }, parts);

  /** Overlap in each map, laid out like the grid. The maps that the check does not use are faint. */
  function heatMap({ overlaps }, { perplexities, seeds }, uses) {
    const [w, h] = [WIDTH / perplexities.length, HEIGHT / seeds.length];
    const cells = perplexities.map((perplexity, column) =>
      seeds.map((seed, row) => {
        const overlap = overlaps[R.runKey({ perplexity, seed })];
        const box = { x: column * w + 0.5, y: row * h + 0.5, width: w - 1, height: h - 1, rx: 1.5 };
        const strength = uses({ perplexity, seed }) ? 100 * (overlap ?? 0) ** 2 : null;
        const fill = `color-mix(in srgb, var(--accent) ${strength}%, var(--sunken))`;
        return strength === null ? R.el("rect.unused", box) : R.el("rect", { ...box, style: `fill:${fill}` });
      }),
    );
    return picture("Overlap in each map: the stronger the colour, the better it holds together", cells);
  }

  /** The group's separation on a line, beside those that the same search finds in noise. */
  function chanceStrip({ separation, chance }) {
    if (separation === null || !chance.length) return null;
    const [low, high] = [Math.min(separation, ...chance), Math.max(separation, ...chance)];
    const at = (value) => 16 + ((WIDTH - 32) * (value - low)) / (high - low || 1);
    const mean = chance.reduce((a, b) => a + b) / chance.length;
    return picture(
      `Separation ${separation.toFixed(2)}; noise reaches ${Math.max(...chance).toFixed(2)}`,
      R.el("line", { x1: 0, x2: WIDTH, y1: 23, y2: 23 }),
      chance.map((value, i) => R.el("circle.noise", { cx: at(value), cy: 19 + (i % 5) * 2, r: 1.8 })),
      R.el("circle.own", { cx: at(separation), cy: 23, r: 4.5 }),
      R.el("text", { x: at(separation), y: 12 }, "this"),
      R.el("text", { x: at(mean), y: 42 }, "noise"),
    );
  }

  function checkRow(title, check, drawing, format) {
    const value = check.value === null ? "–" : format(check.value);
    const numbers = R.el("span.numbers", null, R.el("b", null, value), ` needs ${format(check.threshold)}`);
    const heading = R.el("div.heading", null, R.checkMark(check), R.el("b.title", null, title), numbers);
    return R.el(
      "div.check",
      { "data-check": check.name },
      R.el("div", null, heading, R.el("p", { title: check.summary }, check.summary)),
      drawing,
    );
  }

  const decimal = (value) => value.toFixed(Math.abs(value) >= 100 ? 0 : Math.abs(value) < 2 ? 2 : 1);

  /** One kind of full-space evidence: a bar with its threshold half-way along. It opens to a sentence. */
  function gauge(part) {
    const share = Math.max(0, Math.min(1, (part.value ?? 0) / (2 * part.threshold)));
    const numbers =
      part.value === null
        ? "does not count"
        : [R.el("b", null, decimal(part.value)), ` needs ${decimal(part.threshold)}`];
    const bar = R.el(`span.bar.${part.passed ? "passed" : ""}`, { style: `--share:${R.percent(share)}` });
    return R.el(
      "details.gauge",
      null,
      R.el(
        "summary",
        { title: part.summary },
        R.el("span", null, part.name),
        bar,
        R.el("span.numbers", null, numbers),
      ),
      R.el("p", null, part.summary),
    );
  }

  function fullSpaceRow(cluster, title) {
    const { evidence, checks } = cluster;
    if (!evidence.length) return checkRow(title, checks.cosine, null, decimal);
    const rule = evidence.length > 3 ? "needs unity, and one other" : "needs any one of these";
    const heading = R.el(
      "div.heading",
      null,
      R.checkMark(checks.cosine),
      R.el("b.title", null, title),
      R.el("span.numbers", null, rule),
    );
    const strip = evidence[0].value !== null && chanceStrip(cluster);
    return R.el(
      "div.check",
      { "data-check": "cosine" },
      R.el("div", null, heading, evidence.map(gauge)),
      strip,
    );
  }

  /** `origin` is the run in view, or null for a map that is not part of the sweep. */
  R.checkRows = (cluster, info, origin) => {
    const { seed, perplexity, size } = cluster.checks;
    const sameRung = (run) => run.perplexity === origin?.perplexity;
    const reseeded = (run) => !origin || (sameRung(run) && run.seed !== origin.seed);
    return [
      checkRow("seed", seed, heatMap(cluster, info, reseeded), R.percent),
      checkRow(
        info.ladder,
        perplexity,
        heatMap(cluster, info, (run) => !sameRung(run)),
        R.percent,
      ),
      fullSpaceRow(cluster, R.checkTitle("cosine", info)),
      size.passed === false && checkRow("size", size, null, R.count),
    ];
  };

  R.Evidence = class {
    /** `onClear` drops the selection; `onPoint` gets a point that the pointer is on, and its neighbours. */
    constructor(element, { onClear, onPoint }) {
      Object.assign(this, { element, onClear, onPoint });
      element.classList.add("evidence");
    }

    #tab = "checks";
    #drawn = R.memo();

    /** `cluster` is the selection's verdict, or null while it is awaited. One from another map has its `origin`. */
    show(study, { selection, cluster, origin, error }) {
      const sources = [study, selection, cluster, error, this.#tab];
      this.#drawn(sources, () => this.#draw(study, { selection, cluster, origin, error }));
    }

    #draw(study, { selection, cluster, origin, error }) {
      if (!selection) return R.fill(this.element, this.#invitation(study));
      const title = R.el("h2", { title: cluster?.name }, cluster?.name ?? "Selection");
      const clear = R.el(
        "button.quiet.icon",
        { onclick: this.onClear, "aria-label": "Clear the selection" },
        "×",
      );
      const tab = (name, text) => {
        const onclick = () => {
          this.#tab = name;
          this.show(study, { selection, cluster, origin, error });
          this.element.querySelector(`[data-tab=${name}]`).focus();
        };
        return R.el("button.quiet", { onclick, "data-tab": name, "aria-pressed": this.#tab === name }, text);
      };
      const body = R.el("div.body", { tabindex: 0 });
      R.fill(this.element, [
        R.el(
          "header",
          null,
          title,
          R.verdictBadge(cluster ?? { status: error ? "unjudged" : "checking" }),
          clear,
        ),
        R.el("p.sentence", { "aria-live": "polite" }, error ?? cluster?.sentence ?? "Weighing the evidence…"),
        R.el(
          "div.tabs",
          null,
          tab("checks", "Evidence"),
          tab("members", R.plural(selection.length, "member")),
        ),
        body,
      ]);
      if (this.#tab === "members") this.#listMembers(body, study, selection);
      else if (cluster)
        R.fill(body, R.checkRows(cluster, study.info, "origin" in cluster ? cluster.origin : origin));
    }

    clear() {
      this.#drawn = R.memo();
      R.fill(this.element);
    }

    #invitation({ info }) {
      const metric = info.metric === "cosine" ? "cosine" : "Euclidean distance";
      const step = (name, text) => R.el("li", null, R.el("b", null, name), text);
      return R.el("div.invitation", null, [
        R.el("h2", null, "Click a cluster, or lasso any points"),
        R.el(
          "p",
          null,
          "They light up in every map above. A cluster is trusted only if it passes three checks:",
        ),
        R.el("ol", null, [
          step("Seed. ", "It forms again from other random starts."),
          step(
            `${info.ladder === "perplexity" ? "Perplexity" : info.ladder}. `,
            "It holds when that setting changes.",
          ),
          step(
            "Full space. ",
            `By ${metric} in all ${R.count(info.dimensions)} dimensions, it stands apart from the points around it.`,
          ),
        ]),
        R.el(
          "p.muted",
          null,
          "A flag means that this sweep gives no reason to trust a cluster, not that it is false.",
        ),
      ]);
    }

    async #listMembers(body, study, selection) {
      const members = await study
        .ask("members", { rows: selection })
        .catch((error) => void R.fill(body, error.message));
      if (!members) return;
      const inside = new Set(selection);
      const neighbor = (point, value) =>
        R.el(
          `span.neighbor.${inside.has(point) ? "inside" : ""}`,
          null,
          R.shorten(study.label(point), 40),
          R.el("small", null, value.toFixed(2)),
        );
      const line = ({ row, neighbors, values }) =>
        R.el(
          "tr",
          {
            onpointerenter: () => this.onPoint(row, neighbors),
            onpointerleave: () => this.onPoint(null, []),
          },
          R.el("th", { scope: "row", title: study.label(row) }, R.shorten(study.label(row), 80)),
          R.el(
            "td",
            null,
            neighbors.map((point, i) => neighbor(point, values[i])),
          ),
        );
      const some = study.listsFirstMembers ? `first ${members.length}` : `${members.length} most central`;
      const which = members.length < selection.length ? `Each of the ${some} members` : "Each member";
      const metric = study.info.metric === "cosine" ? "cosine" : "Euclidean distance";
      R.fill(body, [
        R.el(
          "p.muted",
          null,
          `${which}, with its nearest mapped points by ${metric} in the full space. Fellow members are bold.`,
        ),
        R.el("table.members", null, R.el("tbody", null, members.map(line))),
      ]);
    }
  };
}
