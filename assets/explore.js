// The Explore page: one stage, driven by the view and the toolbar.
"use strict";
{
  const R = (window.Reseed ??= {});
  const STOPS = [2, 3, 4, 5, 7, 10, 15, 20, 30, 40, 50, 70, 100, 150, 200];
  const METHODS = { pca: "PCA", tsne: "t-SNE", umap: "UMAP" };
  let stage, search, stops, described;

  const capital = (word) => (word === "perplexity" ? "Perplexity" : word);

  /** A map made elsewhere is the one in view until the view names one of Reseed's own. */
  const showsForeign = ({ map, method, perplexity, seed }) =>
    Boolean(map) && method !== "pca" && perplexity === undefined && seed === undefined;

  function chooseMethod(method) {
    const view = R.view.get();
    if (method === "foreign")
      return R.view.set({ method: view.method === "umap" ? "umap" : null, perplexity: null, seed: null });
    R.view.set(showsForeign({ ...view, method }) && stage.study ? { method, ...stage.run } : { method });
  }

  function showControls() {
    const view = R.view.get();
    R.setProps("method", {
      options: view.map ? { foreign: "Opened map", ...METHODS } : METHODS,
      value: showsForeign(view) ? "foreign" : (view.method ?? "tsne"),
    });
    if (!stage.study) return;
    const { perplexities, seeds, highest, ladder, columns } = stage.study.info;
    const { perplexity, seed } = stage.run;
    const disabled = view.method === "pca" || showsForeign(view);
    stops = [...new Set([...STOPS.filter((stop) => stop <= highest), ...perplexities])].sort((a, b) => a - b);
    const nearest = stops.reduce((best, stop) =>
      Math.abs(stop - perplexity) < Math.abs(best - perplexity) ? stop : best,
    );
    const marks = Object.fromEntries(perplexities.map((p) => [stops.indexOf(p), `${p}`]));
    R.setProps("perplexity", { max: stops.length - 1, marks, disabled, value: stops.indexOf(nearest) });
    R.setProps("perplexity-number", { value: `${perplexity}`, disabled });
    R.setProps("ladder-word", { children: capital(ladder) });
    R.setProps("seed", {
      options: seeds.map((value) => ({ value, label: `${value}`, disabled })),
      value: seed,
    });
    const options = [
      { value: "verdict", label: "Verdict" },
      { value: "cluster", label: "Cluster" },
      ...columns.map((name) => ({ value: `column:${name}`, label: name })),
    ];
    R.setProps("color", {
      options,
      value: options.some(({ value }) => value === view.color) ? view.color : "verdict",
    });
    // The slider runs over stops, so a screen reader is told the perplexity and not the stop's number.
    const thumb = document.querySelector("#perplexity [role=slider]");
    thumb?.setAttribute("aria-label", ladder);
    thumb?.setAttribute("aria-valuetext", perplexity);
  }

  function showAbout() {
    const { study, error } = stage;
    const notes = study ? [...study.info.warnings, study.status?.warning].filter(Boolean) : [];
    const now = [study?.info.id, study?.info.foreign, error, notes];
    if (R.same(now, described)) return;
    described = now;
    const change = [
      R.el("button", { "data-opens": "settings" }, "Rows and sweep…"),
      (R.uploads || study?.info.maps.length > 0 || R.view.get().map !== undefined) &&
        R.el("button", { "data-opens": "foreign" }, "Judge a map made elsewhere…"),
    ];
    R.byId("map").dataset.message = error ?? "Opening…";
    R.byId("map").classList.toggle("refused", Boolean(error));
    R.fill(R.byId("notes"), error ? R.el("p.error", { role: "alert" }, error) : notes.map(dismissible));
    if (!study) return R.fill(R.byId("showing"), change);
    const { n, total, how, dimensions, metric, data, title, description, labels } = study.info;
    R.listData(data, title);
    search.disabled = !labels;
    search.placeholder = labels ? "Find a label" : "No labels to search";
    R.fill(R.byId("showing"), [
      R.el(
        "p",
        { title: description },
        R.el("b", null, `Showing ${R.count(n)} of ${R.count(total)}`),
        " rows",
      ),
      R.el(
        "p.muted",
        null,
        n < total && `${R.shorten(how, 60)} · `,
        `${R.count(dimensions)}-d · ${metric === "cosine" ? "cosine" : "Euclidean"}`,
      ),
      change,
    ]);
  }

  function dismissible(text) {
    const onclick = (event) => event.currentTarget.parentNode.remove();
    return R.el(
      "p",
      null,
      R.el("span", null, text),
      R.el("button.quiet.icon", { onclick, "aria-label": "Dismiss" }, "×"),
    );
  }

  function found({ label, point }) {
    if (point === null)
      return R.view.set({ subset: { kind: "near", count: 500, values: [label] }, selection: [0], map: null });
    R.view.set({
      selection: R.clusterOf(stage.study.verdicts.get(stage.key)?.clusters, point)?.members ?? [point],
      origin: stage.ownRun,
    });
    stage.map.mark(point);
    stage.map.plot.zoom(null);
  }

  function typePerplexity(text) {
    const { highest, ladder, method } = stage.study.info;
    const value = Number(String(text).replace(",", "."));
    const whole = method !== "umap" || Number.isInteger(value);
    if (value >= 2 && value <= highest && whole) return R.view.set({ perplexity: value });
    R.toast(
      `For these points the ${ladder} must be a ${method === "umap" ? "whole " : ""}number from 2 to ${R.count(highest)}.`,
    );
    showControls();
  }

  (window.dash_clientside ??= {}).explore = {
    start() {
      const elements = Object.fromEntries(
        ["map", "grid", "clusters", "evidence", "progress"].map((id) => [id, R.byId(id)]),
      );
      // The controls follow after the frame is painted: the map should not wait for them.
      const controls = R.batched(showControls, setTimeout);
      const onDraw = () => {
        showAbout();
        controls();
      };
      const onChange = (change) =>
        R.view.set(change.seed !== undefined && stage.state.pca ? { ...change, method: null } : change);
      stage = R.stage = new R.Stage(elements, { onChange, onDraw });
      search = R.searchBox(R.byId("search"), (text) => stage.study.ask("search", null, { text }), found);
      R.view.watch((view) => {
        const { method, perplexity, seed, color, selection, origin } = view;
        const spec = { ...R.view.study(view), method: method === "pca" ? "tsne" : (method ?? "tsne") };
        stage.show(spec, {
          pca: method === "pca",
          foreign: showsForeign(view),
          perplexity,
          seed,
          color,
          selection,
          origin,
        });
      });
      R.onEscape(() => R.view.set({ selection: null }));
    },

    control() {
      const { id, value } = R.changedControl() ?? {};
      if (id === "perplexity") R.view.set({ perplexity: stops[value] });
      else if (id === "perplexity-number") typePerplexity(value);
      else if (id === "method") chooseMethod(value);
      else if (id) R.view.set({ [id]: value });
    },
  };
}
