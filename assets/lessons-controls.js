// A lesson's controls, the playground's gallery and the quiz's buttons. Each only changes the view.
"use strict";
{
  const R = (window.Reseed ??= {});
  const L = (R.lessons ??= {});
  const MOST_BUTTONS = 6;
  const NAMES = {
    set: "Data",
    smooth: "Smooth by",
    noise: "Noise dimensions",
    pca: "PCA",
    tsne: "t-SNE",
    sne: "SNE",
  };

  const titled = (name) => NAMES[name] ?? name[0].toUpperCase() + name.slice(1);

  function buttons({ name, values }, choose) {
    const inputs = values.map((value) =>
      R.el("input", { type: "radio", name, onchange: () => choose(value) }),
    );
    const text = (value) => (name === "words" ? value : (NAMES[value] ?? `${value}`));
    const labels = inputs.map((input, i) => R.el("label", null, input, text(values[i])));
    const group = R.el("div.segments", { role: "radiogroup", "aria-label": titled(name) }, labels);
    return { nodes: group, set: (value) => (inputs[values.indexOf(value)].checked = true) };
  }

  function slider({ name, values }, choose) {
    const [input, output] = [
      R.el("input", { type: "range", max: values.length - 1, "aria-label": titled(name) }),
      R.el("output"),
    ];
    const set = (value) => {
      input.value = values.indexOf(value);
      input.setAttribute("aria-valuetext", value);
      output.textContent = value;
    };
    input.addEventListener("input", () => {
      set(values[input.value]);
      choose(values[input.value]);
    });
    return { nodes: [input, output], set };
  }

  L.Controls = class {
    constructor(element) {
      this.element = element;
    }

    #shape = null;
    #made = [];

    /** Controls are rebuilt only when their values change, so that one in use keeps the focus. */
    show({ controls, panels }) {
      const pointed = panels.find(({ point }) => point !== null);
      const rows = pointed && [...Array(pointed.numbers.length / pointed.axes).keys()];
      const all = pointed ? [...controls, { name: "point", values: rows, value: pointed.point }] : controls;
      const shape = all.map(({ name, values }) => [name, values]);
      if (!R.same(shape, this.#shape)) this.#build(all);
      this.#shape = shape;
      all.forEach(({ value }, i) => this.#made[i].set(value));
    }

    #build(controls) {
      this.#made = controls.map((control) => {
        const keepsPoints = ["perplexity", "seed", "smooth", "method"].includes(control.name);
        const choose = (value) =>
          R.view.set({ [control.name]: value, ...(keepsPoints ? {} : { picked: null }) });
        const isSlider =
          control.values.length > MOST_BUTTONS || (controls.length > 3 && control.name !== "seed");
        return (isSlider ? slider : buttons)(control, choose);
      });
      const wrap = ({ name }, i) =>
        R.el("div.control", { "data-control": name }, R.el("span", null, titled(name)), this.#made[i].nodes);
      R.fill(this.element, controls.map(wrap));
    }
  };

  L.gallery = () => {
    const element = R.el("div.lesson-gallery", { role: "group", "aria-label": "Toy data sets" });
    const offer = ({ name, title, numbers }) => {
      const [canvas, map] = [R.el("canvas"), R.fitted(Float32Array.from(numbers))];
      const draw = () => R.drawThumbnail(canvas, { map, paint: R.plainPaint(map.x.length) }, 34);
      const onclick = () => L.reset({ set: name, perplexity: R.view.get().perplexity ?? null });
      const button = R.el("button", { onclick, "data-toy": name }, canvas, R.el("span", null, title));
      draw();
      addEventListener("reseed-theme", draw);
      return button;
    };
    R.ask("lessons/toys").then(
      ({ first, toys }) => {
        R.fill(element, toys.map(offer));
        R.view.watch(({ set = first }) => {
          for (const button of element.children)
            button.setAttribute("aria-pressed", button.dataset.toy === set);
        });
      },
      (error) => R.toast(error.message),
    );
    return element;
  };

  L.quizControls = (element, { game, games, card, cards, guesses, marks, answer }) => {
    const hadFocus = element.contains(document.activeElement);
    const button = (kind, text, onclick) => R.el(`button.${kind}`, { onclick }, text);
    const guess = (value, text) =>
      button("guess", text, () => R.view.set({ guesses: [...guesses, value], map: 1 }));
    const next = () => R.view.set({ card: card + 1, picked: null, map: null });
    const onward =
      card + 1 < cards
        ? button("primary", "Next map", next)
        : button("primary", "New game", () => L.reset({ game: (game + 1) % games }));
    const result = `${marks[card] ? "✓ Right" : "✕ Not this time"}: ${answer === "real" ? "the clusters are real" : "it is noise"}`;
    const right = marks.filter(Boolean).length;
    const score =
      marks.length === cards
        ? `Final score: ${right} of ${cards}`
        : `Map ${card + 1} of ${cards} · ${right} right so far`;
    R.fill(element, [
      answer
        ? [R.el(`span.verdict.${marks[card] ? "trusted" : "flagged"}`, { role: "status" }, result), onward]
        : [guess("real", "Real clusters"), guess("noise", "Just noise")],
      R.el(
        "span.lesson-score",
        null,
        marks.map((passed) => R.checkMark({ passed })),
        score,
      ),
    ]);
    if (hadFocus) element.querySelector("button").focus();
  };
}
