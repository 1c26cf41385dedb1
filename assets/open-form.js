// The form that corrects guesses. Its fields come from the server.
"use strict";
{
  const R = (window.Reseed ??= {});
  const MOST_TICKS = 24; // more columns than this are quicker to choose in a list with Shift
  const MOST_BUTTONS = 6;
  const COLUMNS = ["label_column", "vector_columns", "text_column"];
  const LAYOUT = ["format", "member", "entry", "separator", "encoding", "header"];
  const VECTORS = ["vector_columns", "text_column", "corpus"]; // rival ways to get the vectors

  /** The options after a change, without the earlier ones that it makes meaningless. */
  R.withOptions = (options, change) => {
    const stale = [
      ...(LAYOUT.some((name) => name in change) ? COLUMNS : []),
      ...(VECTORS.some((name) => change[name]) ? VECTORS : []),
      ...("member" in change ? ["entry"] : []),
    ];
    const kept = Object.entries(options).filter(([name]) => !stale.includes(name));
    return Object.fromEntries(
      Object.entries({ ...Object.fromEntries(kept), ...change }).filter(([, value]) => value !== null),
    );
  };

  // Each control is [element, a function that gives its value].

  function menu({ choices, value }) {
    const select = R.el(
      "select",
      null,
      choices.map(([, text]) => R.el("option", null, text)),
    );
    select.selectedIndex = choices.findIndex(([choice]) => choice === value);
    return [select, () => choices[select.selectedIndex]?.[0] ?? null];
  }

  function several({ choices, value }) {
    const chosen = new Set(value);
    const picked = (flags) => choices.filter((_, i) => flags[i]).map(([choice]) => choice);
    if (choices.length > MOST_TICKS) {
      const select = R.el("select", { multiple: "", size: 6 });
      for (const [choice, text] of choices) select.add(new Option(text, "", false, chosen.has(choice)));
      return [select, () => picked([...select.options].map((option) => option.selected))];
    }
    const boxes = choices.map(([choice]) =>
      R.el("input", { type: "checkbox", checked: chosen.has(choice) ? "" : null }),
    );
    const group = R.el(
      "div.ticks",
      { role: "group" },
      boxes.map((box, i) => R.el("label", null, box, choices[i][1])),
    );
    return [group, () => picked(boxes.map((box) => box.checked))];
  }

  function typed({ kind, value }) {
    const input = R.el("input", {
      type: "text",
      placeholder: "(guess)",
      value: [value ?? []].flat().join(", "),
    });
    const text = () => input.value.trim();
    return [input, () => (!text() ? null : kind === "list" ? text().split(/\s*,\s*/) : text())];
  }

  function tick({ value }) {
    const box = R.el("input", { type: "checkbox", checked: value ? "" : null });
    return [box, () => box.checked];
  }

  function control(field, given) {
    const { name, title, kind, choices } = field;
    const make = choices.length ? (kind === "list" ? several : menu) : kind === "bool" ? tick : typed;
    const [input, value] = make(field);
    const id = (input.id = `option-${R.randomName()}`);
    input.dataset.option = name;
    input.setAttribute("aria-label", title);
    const label = R.el(
      "label",
      { for: id },
      make === tick && input,
      title,
      given && R.el("small", null, "your choice"),
    );
    const help = input.multiple
      ? "Shift extends the choice, and Ctrl or ⌘ adds one."
      : make === typed || make === tick
        ? field.help
        : null;
    const wide = make === several || make === tick;
    const node = R.el(
      `div.field.${wide ? "wide" : ""}`,
      { title: field.help },
      label,
      make !== tick && input,
      help && R.el("small", null, help),
    );
    return { name, node, value, first: value() };
  }

  /** `onRead` gets the options to read with. Only what the user changed is added to the earlier ones. */
  R.correctionsForm = (fields, options, onRead) => {
    const controls = fields.map((field) => control(field, field.name in options));
    const onsubmit = (event) => {
      event.preventDefault();
      const changed = controls.filter(({ value, first }) => !R.same(value(), first));
      onRead(R.withOptions(options, Object.fromEntries(changed.map(({ name, value }) => [name, value()]))));
    };
    const corrected = Object.keys(options).length > 0;
    return R.el(
      "form.corrections",
      { onsubmit },
      controls.map(({ node }) => node),
      R.el("footer", null, [
        corrected && R.el("button", { type: "button", onclick: () => onRead({}) }, "Forget my choices"),
        R.el("button.primary", { type: "submit" }, "Read again"),
      ]),
    );
  };

  /** The ways on that a refusal offers. `onChoice` gets the change to the options. */
  R.refusalChoices = ({ option, choices }, onChoice) => {
    if (!choices?.length) return null;
    const text = option === "text_column";
    const choose = (choice) => onChoice({ [option]: choice });
    const button = (choice) =>
      R.el(
        "button",
        { onclick: () => choose(choice) },
        text ? `Embed “${R.shorten(choice, 30)}”` : R.shorten(choice, 50),
      );
    const [select, value] = menu({ choices: choices.map((choice) => [choice, choice]), value: choices[0] });
    select.setAttribute("aria-label", option.replace("_", " "));
    return R.el("div.offers", null, [
      choices.length <= MOST_BUTTONS
        ? choices.map(button)
        : [select, R.el("button", { onclick: () => choose(value()) }, text ? "Embed this" : "Use this")],
      text && R.el("button", { onclick: () => onChoice({ corpus: true }) }, "Train word2vec on the text"),
    ]);
  };
}
