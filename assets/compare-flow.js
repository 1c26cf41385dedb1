// The flow diagram: a column of clusters for each rung, joined by bands of the points that they share.
"use strict";
{
  const R = (window.Reseed ??= {});
  const C = (R.compare ??= {});
  const LOOSE = -1; // the owner of a point that is in no cluster
  const [TOP, SIDE, BAR, GAP, LOOSE_GAP] = [32, 24, 9, 2, 10]; // pixels
  const HINT =
    "Click a band or a bar to select its points. Filled bars are trusted clusters (✓), and hollow bars are flagged.";

  /** For each rung, its bars by owner, with `unit` pixels for a point. */
  function stack(rungs, width, height) {
    const most = Math.max(...rungs.map(({ order }) => order.length));
    const gap = Math.min(GAP, (0.25 * height) / (most || 1));
    const unit = (height - TOP - LOOSE_GAP - gap * most - 2) / rungs[0].owners.length;
    const columns = rungs.map(({ order, owners, clusters }, at) => {
      const sizes = new Map();
      for (const owner of owners) sizes.set(owner, (sizes.get(owner) ?? 0) + 1);
      const x = SIDE + ((width - 2 * SIDE - BAR) * at) / Math.max(1, rungs.length - 1);
      let next = TOP;
      const bar = (owner) => {
        const size = sizes.get(owner);
        const y = owner === LOOSE ? height - 2 - size * unit : next;
        next += size * unit + gap;
        return [owner, { x, y, size, cluster: clusters[owner], left: y, right: y }];
      };
      return new Map([...order, LOOSE].filter((owner) => sizes.has(owner)).map(bar));
    });
    return { columns, unit };
  }

  /** The bands between two columns, each leaving and arriving in the order of its other end. */
  function join(bands, left, right, unit) {
    const placed = bands.map(([a, b, size]) => ({ a, b, size, from: left.get(a), to: right.get(b) }));
    for (const band of placed.sort((p, q) => p.from.y - q.from.y || p.to.y - q.to.y)) {
      [band.start, band.end] = [band.from.right, band.to.left];
      band.from.right += band.size * unit;
      band.to.left += band.size * unit;
    }
    return placed;
  }

  function ribbon({ from, to, start, end }, thick) {
    const [a, b] = [from.x + BAR, to.x];
    const m = (a + b) / 2;
    return `M${a} ${start}C${m} ${start} ${m} ${end} ${b} ${end}v${thick}C${m} ${end + thick} ${m} ${start + thick} ${a} ${start + thick}z`;
  }

  const isTrusted = ({ cluster }) => cluster?.status === "trusted";
  const nameOf = ({ cluster }) =>
    cluster ? `${R.shorten(cluster.name, 30)} (${cluster.status})` : "no cluster";

  /** As many whole words of a name as fit. */
  function fitted(name, room) {
    const words = name.split(", ");
    while (words.length > 1 && words.join(", ").length > room) words.pop();
    return R.shorten(words.join(", "), room);
  }

  /** Each trusted cluster is named where it first has room. */
  function names(columns, unit, height) {
    const named = new Set();
    const room = Math.floor((columns[1]?.values().next().value.x - SIDE - BAR) / 5.5) || 20;
    return columns.slice(0, -1).flatMap((column) =>
      [...column.values()].map((bar) => {
        const label = bar.cluster ? isTrusted(bar) && fitted(bar.cluster.name, room) : "in no cluster";
        if (!label || bar.size * unit + GAP < 9 || named.has(bar.cluster?.color)) return null;
        named.add(bar.cluster?.color);
        const y = Math.min(bar.y + (bar.size * unit) / 2 + 3.5, height - 6);
        return R.el("text.name", { x: bar.x + BAR + 3, y }, label);
      }),
    );
  }

  C.Flow = class {
    constructor(element) {
      [this.heading, this.canvas, this.readout] = [
        R.el("h3"),
        R.el("div.diagram"),
        R.el("p.small", null, HINT),
      ];
      R.fill(element, this.heading, this.readout, this.canvas).classList.add("compare-flow");
      new ResizeObserver(() => this.#shown && this.show(...this.#shown)).observe(this.canvas);
      this.canvas.addEventListener("keydown", (event) => this.#press(event));
    }

    #shown = null;
    #drawing = R.memo();
    #lighting = R.memo();
    #lanes = []; // the shapes of each column of bars or bands, from top to bottom

    show(answer, selection) {
      this.#shown = [answer, selection];
      const { clientWidth: width, clientHeight: height } = this.canvas;
      this.#drawing([answer.value, answer.error, width, height, R.css("lit")], () => {
        this.#lanes = [];
        R.fill(
          this.heading,
          "How clusters split and merge",
          answer.value && R.el("span.muted", null, ` seed ${answer.value.seed}`),
        );
        R.fill(
          this.canvas,
          answer.value && width
            ? this.#draw(answer.value, width, height)
            : C.pending(answer, "Waiting for the verdicts…"),
        );
      });
      this.#lighting([this.#lanes, selection], () => this.#light(selection));
    }

    #draw({ rungs, bands, seed }, width, height) {
      const { columns, unit } = stack(rungs, width, height);
      const shape = (description, attributes, at, words, holds) => {
        const pick = () =>
          C.select([...rungs[at].owners.keys()].filter(holds), R.runKey({ ...rungs[at], seed }));
        const [tell, hint] = [words, HINT].map((text) => () => R.fill(this.readout, text));
        const events = { onclick: pick, onpointerenter: tell, onpointerleave: hint };
        const node = R.el(description, {
          ...attributes,
          ...events,
          role: "button",
          tabindex: -1,
          "aria-label": words,
        });
        return Object.assign(node, { pick, holds, tell });
      };
      const bars = columns.map((column, at) =>
        [...column].map(([owner, bar]) => {
          const box = {
            x: bar.x,
            y: bar.y,
            width: BAR,
            height: Math.max(1, bar.size * unit),
            style: isTrusted(bar) ? `--own:${R.clusterColor(bar.cluster)}` : null,
          };
          const words = `At ${rungs[at].perplexity}: ${nameOf(bar)}, ${R.plural(bar.size, "point")}`;
          const node = shape(
            `rect.${bar.cluster?.status ?? "loose"}`,
            box,
            at,
            words,
            (point) => rungs[at].owners[point] === owner,
          );
          return Object.assign(node, { size: bar.size, level: bar.y });
        }),
      );
      const ribbons = bands.map((between, at) =>
        join(between, columns[at], columns[at + 1], unit).map((band) => {
          const [{ from, to, size }, left, right] = [band, rungs[at], rungs[at + 1]];
          const owner = from.cluster && to.cluster && [from, to].find(isTrusted);
          const kind = owner ? "trusted" : from.cluster && to.cluster ? "flagged" : "loose";
          const words = `${R.plural(size, "point")}: ${nameOf(from)} at ${left.perplexity} → ${nameOf(to)} at ${right.perplexity}`;
          const holds = (point) => left.owners[point] === band.a && right.owners[point] === band.b;
          const path = {
            d: ribbon(band, size * unit),
            style: owner ? `--own:${R.clusterColor(owner.cluster)}` : null,
          };
          return Object.assign(shape(`path.${kind}`, path, at, words, holds), { size, level: band.start });
        }),
      );
      this.#lanes = bars.flatMap((lane, at) => (ribbons[at] ? [lane, ribbons[at]] : [lane]));
      bars[0][0].setAttribute("tabindex", 0);
      const heads = rungs.map(({ perplexity, clusters }, at) => {
        const x = columns[at].values().next().value.x + BAR / 2;
        const trusted = clusters.filter(({ status }) => status === "trusted").length;
        return [
          R.el("text.rung", { x, y: 11 }, `${perplexity}`),
          R.el("text", { x, y: 25 }, `${trusted}✓ of ${clusters.length}`),
        ];
      });
      const thickLast = ribbons
        .flat()
        .sort((a, b) => a.matches(".trusted") - b.matches(".trusted") || a.size - b.size);
      const label = "Flow of points between clusters. The arrow keys move, and Enter selects.";
      return R.el(
        "svg",
        { width, height, role: "group", "aria-label": label },
        thickLast,
        bars,
        heads,
        names(columns, unit, height),
      );
    }

    /** A shape is lit if most of its points are selected. */
    #light(selection) {
      for (const node of this.#lanes.flat()) {
        const shared = selection?.reduce((sum, point) => sum + node.holds(point), 0) ?? 0;
        node.classList.toggle("lit", 2 * shared > node.size);
      }
    }

    #press(event) {
      const { target, key } = event;
      const at = this.#lanes.findIndex((lane) => lane.includes(target));
      const [across, down] =
        { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[key] ?? [];
      if (at < 0 || (across === undefined && key !== "Enter" && key !== " ")) return;
      event.preventDefault();
      if (across === undefined) return target.pick();
      const gap = (node) => Math.abs(node.level - target.level);
      const lane = this.#lanes[at + across];
      const next = down
        ? lane[lane.indexOf(target) + down]
        : lane?.reduce((a, b) => (gap(b) < gap(a) ? b : a));
      if (!next) return;
      for (const node of this.canvas.querySelectorAll('[tabindex="0"]')) node.setAttribute("tabindex", -1);
      next.setAttribute("tabindex", 0);
      next.focus();
      next.tell();
    }
  };
}
