// A saved report: Explore's stage over answers that are stored in the file. The live pages never start it.
"use strict";
{
  const R = (window.Reseed ??= {});
  const NOT_JUDGED = {
    final: true,
    clusters: [],
    unjudged: "This large report has verdicts on its own map only",
  };
  const NO_VECTORS =
    "These points are lit in every map. Judging a new selection needs the vectors, which a report does not hold: open the data in Reseed.";

  const unpack = (text, Kind) => new Kind(Uint8Array.from(atob(text), (c) => c.charCodeAt(0)).buffer);

  /** A study that is finished, and that answers without a server. */
  function storedStudy(data) {
    const study = new R.Study({}, data.info, () => {});
    for (const [key, packed] of Object.entries(data.maps)) {
      study.maps.set(key, R.fitted(Float32Array.from(unpack(packed, Uint16Array))));
      study.verdicts.set(key, data.verdicts[key] ?? NOT_JUDGED);
    }
    const [rows, values] = [
      unpack(data.nearest.rows, Uint32Array),
      unpack(data.nearest.values, Float32Array),
    ];
    const each = rows.length / data.info.n;
    const of = (all, row) => [...all.subarray(each * row, each * (row + 1))];
    const answers = {
      column: (_, { name }) => data.columns[name],
      members: (body) =>
        body.rows
          .slice(0, data.nearest.most)
          .map((row) => ({ row, neighbors: of(rows, row), values: of(values, row) })),
      judge(body, { run }) {
        const { key, origin, title } = study.pickedIn;
        const known = [...study.verdicts.get(key).clusters, key === data.selectedIn && data.selected];
        const cluster = known.find((one) => one && R.same(one.members, body.rows));
        if (!cluster) throw new Error(NO_VECTORS);
        return run === key
          ? cluster
          : { ...cluster, origin, sentence: `As picked in ${title}. ${cluster.sentence}` };
      },
    };
    return Object.assign(study, {
      listsFirstMembers: true,
      look() {},
      ask: async (route, body, query) => answers[route](body, query),
    });
  }

  function findLabels(labels, text) {
    const wanted = text.toLowerCase();
    const matches = labels.map((label, point) => ({ label, point, at: label.toLowerCase().indexOf(wanted) }));
    return matches
      .filter(({ at }) => at >= 0)
      .sort((a, b) => a.at - b.at || a.label.length - b.label.length)
      .slice(0, 8);
  }

  function colorMenu({ info, color }, onPick) {
    const options = [
      ["verdict", "Verdict"],
      ["cluster", "Cluster"],
      ...info.columns.map((name) => [`column:${name}`, R.shorten(name, 40)]),
    ];
    return R.el(
      "select.menu",
      { id: "color", onchange: ({ target }) => onPick(target.value) },
      options.map(([value, label]) =>
        R.el("option", { value, selected: value === color ? "" : null }, label),
      ),
    );
  }

  function about({ n, total, how, dimensions, metric }) {
    const space = `${R.count(dimensions)}-d · ${metric === "cosine" ? "cosine" : "Euclidean"}`;
    return R.el(
      "div.showing",
      null,
      R.el("p", null, R.el("b", null, `Showing ${R.count(n)} of ${R.count(total)}`), " rows"),
      R.el("p.muted", null, n < total && `${R.shorten(how, 60)} · `, space),
    );
  }

  R.startReport = () => {
    const data = JSON.parse(R.byId("reseed-report").textContent);
    const { info } = data;
    const study = storedStudy(data);
    const own = { ...info.home, pca: data.key === "pca", foreign: Boolean(info.foreign) };
    let state = { ...own, color: data.color, selection: data.selected?.members };

    /** A selection keeps the verdict that it had in the map where it was picked. */
    const pickedIn = (key, run) => {
      const named = key === data.key && data.map;
      const title = named || `the map at ${info.ladder} ${run.perplexity}, seed ${run.seed}`;
      return { key, title, origin: named ? null : run };
    };
    study.pickedIn = pickedIn(data.selectedIn, data.origin ?? info.home);

    // A report keeps its own note of where points were picked, because it can judge them nowhere else.
    const change = ({ origin, ...patch }) => {
      state = { ...state, ...(patch.seed === undefined ? {} : { pca: false, foreign: false }), ...patch };
      stage.show({}, state);
      if (patch.selection) study.pickedIn = pickedIn(stage.key, stage.run);
    };
    const [map, grid, clusters, evidence, search] = ["map", "grid", "clusters", "evidence", "search"].map(
      (id) => R.el("div", { id }),
    );
    clusters.classList.add("clusters");
    const back = R.el("button", { id: "own-map", onclick: () => change(own) }, "Back to the report's map");
    const panel = (kind, name, ...parts) =>
      R.el(`section.panel.${kind}-panel`, { "aria-label": name }, parts);
    const notes = info.warnings.map((warning) => R.el("p", null, warning));
    R.fill(R.byId("linked"), [
      R.el(
        "div.toolbar",
        null,
        R.el(
          "label.control",
          null,
          R.el("span", null, "Colour"),
          colorMenu(data, (color) => change({ color })),
        ),
        back,
        info.labels && search,
      ),
      panel("list", "Clusters", about(info), clusters),
      panel("map", "Map", R.el("div.notes", null, notes), map),
      panel("evidence", "All maps, and the evidence on the selection", grid, evidence),
    ]).hidden = false;

    R.Study.open = async () => study;
    const onDraw = () => (back.hidden = stage.key === data.key);
    const stage = (R.stage = new R.Stage({ map, grid, clusters, evidence }, { onChange: change, onDraw }));
    change({});

    const found = ({ point }) => {
      change({ selection: R.clusterOf(study.verdicts.get(stage.key).clusters, point)?.members ?? [point] });
      stage.map.mark(point);
    };
    R.searchBox(search, async (text) => findLabels(info.labels, text), found);
    R.onEscape(() => change({ selection: null }));
    R.byId("theme").hidden = false;
    R.byId("theme").addEventListener("click", () => {
      const { dataset } = document.documentElement;
      dataset.theme = dataset.theme === "dark" ? "light" : "dark";
      dispatchEvent(new Event("reseed-theme"));
    });
  };
}
