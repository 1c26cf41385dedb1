// The Lessons pages: ask the server for the scene that the view describes, and lay it out.
"use strict";
{
  const R = (window.Reseed ??= {});
  const L = (R.lessons ??= {});
  const OWN_KEYS = ["picked", "origin", "map", "step"]; // of the view; they change nothing that the server computes

  /** Prose from the server, in which every second piece is a computed value. */
  L.prose = (pieces) => pieces.map((piece, i) => (i % 2 ? R.el("b.computed", null, piece) : piece));

  /** Start afresh with these keys. */
  L.reset = (view = {}) =>
    R.view.set({ ...Object.fromEntries(Object.keys(R.view.get()).map((key) => [key, null])), ...view });

  function table({ title, rows: [heads, ...rows] }) {
    const line = (cells, tag) =>
      R.el(
        "tr",
        null,
        cells.map((cell) => R.el(tag, null, L.prose(cell))),
      );
    const parts = [
      title && R.el("caption", null, title),
      R.el("thead", null, line(heads, "th")),
      R.el(
        "tbody",
        null,
        rows.map((row) => line(row, "td")),
      ),
    ];
    return R.el("div.panel.lesson-table", { tabindex: 0 }, R.el("table", null, parts));
  }

  class Page {
    constructor(name) {
      this.name = name;
      const parts = {
        question: R.el("h2.lesson-question"),
        text: R.el("p.lesson-text"),
        controls: R.el("div.lesson-controls"),
        problem: R.el("p.lesson-problem", { role: "alert", hidden: "" }),
        board: R.el("div.lesson-board", {
          "data-message": "Computing… The very first run compiles for about 10 seconds.",
        }),
        takeaway: R.el("details.panel.lesson-takeaway", {
          open: R.recall("hide-takeaways", false) && name !== "quiz" ? null : "",
          hidden: "",
        }),
        source: R.el("p.lesson-source"),
      };
      this.parts = parts;
      this.tables = R.el("div.lesson-tables");
      this.controls = new L.Controls(parts.controls);
      this.board = new L.Board(parts.board, R.byId("lesson-side"), this.redraw);
      parts.board.append(this.tables);
      const gallery = name === "playground" && L.gallery();
      R.fill(R.byId("lesson-body"), gallery, Object.values(parts));
      addEventListener("reseed-theme", this.redraw);
      R.view.watch(this.redraw);
      R.loadPlotly().catch(() => {}); // while the scene is computed; a map reports a failure itself
    }

    redraw = R.batched(() => this.#draw());
    #latest = new R.Latest(this.redraw);
    #shown = null;
    #error = null;

    #draw() {
      const view = R.view.get();
      const asked = Object.fromEntries(Object.entries(view).filter(([key]) => !OWN_KEYS.includes(key)));
      const ask = (route) => R.ask(`lessons/${this.name}/${route}`, asked);
      const { value: scene, error } = this.#latest.get([JSON.stringify(asked)], 0, () => ask("scene"));
      this.parts.board.setAttribute("aria-busy", !scene && !error);
      if (error !== this.#error) this.#complain(error);
      if (scene && scene !== this.#shown?.scene) {
        this.#shown = { scene, ask };
        this.#write(scene);
      }
      if (this.#shown) this.board.show(this.#shown.scene, view, this.#shown.ask);
    }

    #complain(error) {
      this.#error = error;
      this.parts.problem.hidden = !error;
      const onclick = () => {
        this.#latest = new R.Latest(this.redraw);
        L.reset();
        this.redraw();
      };
      R.fill(this.parts.problem, error, R.el("button", { onclick }, "Start again"));
    }

    #write(scene) {
      const { parts } = this;
      R.fill(parts.question, scene.question);
      R.fill(parts.text, L.prose(scene.text));
      R.fill(parts.source, scene.source);
      R.fill(this.tables, scene.tables.map(table));
      if (scene.quiz) L.quizControls(parts.controls, scene.quiz);
      else this.controls.show(scene);
      const paragraphs = scene.takeaway.map((pieces) => R.el("p", null, L.prose(pieces)));
      R.fill(
        parts.takeaway,
        R.el("summary", null, scene.quiz ? "The truth" : "Takeaway"),
        R.el("div", null, paragraphs),
      );
      parts.takeaway.hidden = !paragraphs.length;
    }
  }

  function offerHiding(label) {
    const onchange = ({ target }) => R.remember("hide-takeaways", target.checked);
    const checked = R.recall("hide-takeaways", false) ? "" : null;
    R.fill(
      label,
      R.el("input", { type: "checkbox", checked, onchange }),
      "Keep each takeaway closed until I open it",
    );
  }

  (window.dash_clientside ??= {}).lessons = {
    start() {
      for (const link of document.querySelectorAll("a[data-lesson]")) {
        link.href = `${R.root}lessons${link.dataset.lesson ? `/${link.dataset.lesson}` : ""}`;
      }
      if (R.byId("lesson-hide")) offerHiding(R.byId("lesson-hide"));
      const { name } = R.byId("lessons").dataset;
      if (name) L.page = new Page(name);
    },
  };
}
