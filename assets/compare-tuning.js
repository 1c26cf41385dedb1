// The dialog with one map's settings: how t-SNE descends, where it starts, and any smoothing.
"use strict";
{
  const R = (window.Reseed ??= {});
  const C = (R.compare ??= {});
  const NUMBERS = {
    steps: ["Steps", "automatic", "Too few leave the map unfinished."],
    exaggeration: ["Exaggeration", "12", "The early pull between neighbours."],
    learning_rate: ["Learning rate", "automatic", "Automatic grows with the points."],
    smooth_to: [
      "Dimensions to keep",
      "automatic",
      "Automatic is 20, or half of the data's if that is fewer.",
    ],
  };
  const MENUS = {
    start: [
      "Start",
      { random: "Random", pca: "PCA" },
      "A map that starts from PCA is the same for every seed, so it is judged against random starts.",
    ],
    smoothing: [
      "Smooth first",
      { none: "No", pca: "By PCA", autoencoder: "By an autoencoder" },
      "Scores and the full-space check still use the original vectors.",
    ],
  };

  /** A few words on each setting that is not the usual one. */
  C.describeTuning = ({ steps, exaggeration, learning_rate: rate, start, smoothing, smooth_to: width }) => [
    steps && R.plural(steps, "step"),
    exaggeration && `exaggeration ${exaggeration}`,
    rate && `learning rate ${rate}`,
    start === "pca" && "PCA start, judged against random starts",
    ["pca", "autoencoder"].includes(smoothing) &&
      `smoothed by ${smoothing === "pca" ? "PCA" : "an autoencoder"}${width ? ` to ${width}-d` : ""}`,
  ];

  function field(name, value) {
    const [label, options, hint] = NUMBERS[name] ?? MENUS[name];
    const shared = { name, id: `compare-${name}` };
    const control = NUMBERS[name]
      ? R.el("input", { ...shared, value, placeholder: options, inputmode: "decimal", autocomplete: "off" })
      : R.el(
          "select",
          shared,
          Object.entries(options).map(([own, text]) =>
            R.el("option", { value: own, selected: own === value ? "" : null }, text),
          ),
        );
    return R.el(
      "div.field",
      null,
      R.el("label", { for: shared.id }, label),
      control,
      R.el("small", null, hint),
    );
  }

  /** The form's settings, with null for each usual one. Text that is no number is left for the server to refuse. */
  function read(form) {
    const value = (name, text) => {
      if (MENUS[name]) return text === Object.keys(MENUS[name][1])[0] ? null : text;
      return !text ? null : Number.isFinite(Number(text)) ? Number(text) : text;
    };
    const tuning = Object.fromEntries(
      [...new FormData(form)].map(([name, text]) => [name, value(name, text.trim())]),
    );
    return tuning.smoothing ? tuning : { ...tuning, smooth_to: null };
  }

  C.openTuning = (place) => {
    const map = C.maps()[place];
    const row = (...names) =>
      R.el(
        "div.row",
        null,
        names.map((name) => field(name, C.tuningOf(map)[name])),
      );
    const problem = R.el("p.error", { role: "alert" });
    const apply = async (tuning) => {
      try {
        await R.ask("study", C.specOf(C.changed(map, { tuning })));
      } catch (error) {
        return R.fill(problem, error.message);
      }
      R.byId("compare-tuning").close();
      C.change(place, { tuning });
    };
    const onsubmit = (event) => {
      event.preventDefault();
      apply(read(form));
    };
    const reset = () =>
      apply(Object.fromEntries(Object.keys({ ...NUMBERS, ...MENUS }).map((name) => [name, null])));
    const oninput = () => (form.elements.smooth_to.disabled = form.elements.smoothing.value === "none");
    const form = R.el("form", { onsubmit, oninput }, [
      C.methodOf(map) === "tsne" && [row("steps", "exaggeration", "learning_rate"), row("start")],
      row("smoothing", "smooth_to"),
      problem,
      R.el(
        "footer",
        null,
        R.el("button", { type: "button", onclick: reset }, "Use the defaults"),
        R.el("button.primary", null, "Apply"),
      ),
    ]);
    oninput();
    R.fill(R.byId("compare-form"), form);
    R.setProps("compare-tuning-title", { children: `Settings of map ${C.LETTERS[place]}` });
    R.openDialog("compare-tuning");
    form.elements[0].focus();
  };
}
