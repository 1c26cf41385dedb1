// A stage joins one study to whichever linked views a page has: a large map, the grid, the cluster
// list, the evidence and the progress bar.
"use strict";
{
  const R = (window.Reseed ??= {});
  const METHODS = { pca: "PCA", tsne: "t-SNE", umap: "UMAP" };

  R.Stage = class {
    /**
     * `elements` may have map, grid, clusters, evidence and progress. The page owns the state, so the
     * stage reports what the user does: `onChange` gets {selection, origin} or {perplexity, seed}.
     */
    constructor(elements, { onChange, onDraw = () => {}, onHover }) {
      Object.assign(this, { onDraw, study: null, state: {} });
      const onSelect = (selection) => onChange({ selection, origin: selection && this.ownRun });
      this.map = elements.map && new R.MapView(elements.map, { onSelect, onHover });
      this.grid = elements.grid && new R.Grid(elements.grid, onChange);
      this.list = elements.clusters && new R.ClusterList(elements.clusters, onSelect);
      this.progress = elements.progress && new R.Progress(elements.progress);
      const onPoint = (...marks) => this.map?.mark(...marks);
      this.evidence =
        elements.evidence && new R.Evidence(elements.evidence, { onClear: () => onSelect(null), onPoint });
      addEventListener("reseed-theme", this.redraw);
    }

    redraw = R.batched(() => this.#draw());
    #spec = null;
    #paint = R.memo();
    #shown = null;
    #verdict = new R.Latest(this.redraw);
    #column = new R.Latest(this.redraw);

    /**
     * `spec` says which study (see `R.Study`). `state` may have `pca`, `foreign`, `perplexity`, `seed`,
     * `selection` with its `origin`, and `color`: "verdict", "cluster", "column:NAME", or a function from the study and map
     * key to a paint.
     */
    show(spec, state) {
      this.state = state;
      if (!R.same(spec, this.#spec)) this.#open(spec);
      this.redraw();
    }

    /** The run in view. What the state leaves open is taken from the study's home map. */
    get run() {
      const { home } = this.study.info;
      return { perplexity: this.state.perplexity ?? home.perplexity, seed: this.state.seed ?? home.seed };
    }

    get key() {
      return this.state.pca ? "pca" : (this.foreign?.key ?? R.runKey(this.run));
    }

    /** The run in view, or null for a map that is no part of the sweep. */
    get ownRun() {
      return this.study && !this.state.pca && !this.foreign ? this.run : null;
    }

    /**
     * The run in which a selection was picked, if it is not the one in view and is one whose reseeds are at hand.
     * That map must stay out of the evidence, whichever map is shown later.
     */
    pickedElsewhere(origin = this.state.origin) {
      const { perplexities, seeds } = this.study.info;
      const known =
        [...perplexities, this.ownRun?.perplexity].includes(origin?.perplexity) &&
        seeds.includes(origin?.seed);
      return known && R.runKey(origin) !== this.key ? origin : null;
    }

    /** What is known of the map in view, if it was made elsewhere. */
    get foreign() {
      return (this.state.foreign && this.study?.info.foreign) || null;
    }

    async #open(spec) {
      this.#spec = spec;
      this.study?.close();
      this.study = this.error = this.#shown = null;
      const opened = await R.Study.open(spec, this.redraw).catch((error) => error);
      if (spec !== this.#spec) return;
      if (opened instanceof Error) this.error = opened.message;
      else this.study = opened;
      this.map?.plot.zoom(null);
      this.map?.mark(null);
      this.redraw();
    }

    #draw() {
      const { study } = this;
      this.progress?.show(study);
      if (!study) {
        this.map?.show(null);
        for (const part of [this.grid, this.list, this.evidence]) part?.clear();
        return this.onDraw();
      }
      const { key } = this;
      study.look(key);
      const verdicts = study.verdicts.get(key);
      const selection = this.#selection();
      const chosen = selection && verdicts?.clusters.find(({ members }) => R.sameRows(members, selection));
      const { value: cluster = null, error } =
        !selection || chosen ? { value: chosen } : this.#judge(selection);
      const mode = this.state.color === "cluster" ? "cluster" : "verdict";
      const paint = this.#paintFor(verdicts, mode);

      const picture = this.#picture();
      const label = (point) => study.label(point);
      this.map?.show(
        picture && {
          ...picture,
          paint,
          mode,
          selection,
          chosen,
          clusters: verdicts?.clusters,
          name: label,
          label: study.info.labels && label,
        },
      );
      this.grid?.show(study, { key, paint, selection, overlaps: cluster?.overlaps });
      this.list?.show(study.info, verdicts, { chosen, mode });
      const origin = (!chosen && this.pickedElsewhere()) || this.ownRun;
      this.evidence?.show(study, { selection, cluster, error, origin });
      this.onDraw();
    }

    #selection() {
      const { selection } = this.state;
      return selection?.length && selection.at(-1) < this.study.info.n ? selection : null;
    }

    #judge(selection) {
      const [{ study }, origin] = [this, this.pickedElsewhere()];
      const key = origin ? R.runKey(origin) : this.key;
      const ask = () => study.ask("judge", { rows: selection }, { run: key });
      return this.#verdict.get([study, key, selection], study.status?.finished.length, ask);
    }

    /** The map to draw, with its caption. Until it is ready the last one stays, or else PCA stands in. */
    #picture() {
      const { study, key, run, foreign } = this;
      const picture = study.picture(key);
      if (!picture) return null;
      const { method, ladder, explained } = study.info;
      const title =
        key === "pca"
          ? "PCA, judged against the t-SNE sweep"
          : foreign
            ? `${R.shorten(foreign.name, 50)}, paired ${foreign.matched}, judged against the ${METHODS[method]} sweep`
            : `${METHODS[method]}, ${ladder} ${run.perplexity}, seed ${run.seed}`;
      const axes = explained
        .slice(0, 2)
        .map((share, i) => `PC ${i + 1}: ${(100 * share).toFixed(1)}% of variance`);
      const linear = { map: study.maps.get("pca"), caption: "PCA", axes };
      if (picture.stage === "converging") return { map: picture.map, caption: `${title}: still converging` };
      if (picture.stage === "done")
        return (this.#shown =
          key === "pca" ? { ...linear, caption: title } : { map: picture.map, caption: title });
      const shown = this.#shown ?? linear;
      return {
        ...shown,
        caption: [R.el("b", null, `Not ready yet: ${title}.`), ` Showing ${shown.caption}.`],
      };
    }

    /** The same object as long as nothing changes, which lets the views skip their drawing. */
    #paintFor(verdicts, mode) {
      const { study, state } = this;
      if (typeof state.color === "function") return state.color(study, this.key);
      const name = state.color?.startsWith?.("column:") ? state.color.slice("column:".length) : null;
      const ask = () => study.ask("column", null, { name });
      const column = study.info.columns.includes(name) && this.#column.get([study, name], 0, ask).value;
      return this.#paint([study, column || verdicts, mode, R.css("lit")], () =>
        column ? R.columnPaint(name, column) : R.clusterPaint(study.info.n, verdicts?.clusters, mode),
      );
    }
  };
}
