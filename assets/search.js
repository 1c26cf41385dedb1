// The search box: finds labels in the whole space, mapped or not.
"use strict";
{
  const R = (window.Reseed ??= {});

  /** `find(text)` resolves to [{label, point}]; `onPick` gets one of them. Returns the input. */
  R.searchBox = (element, find, onPick) => {
    let [matches, active, asked] = [[], 0, Promise.resolve()];
    const list = R.el("ul", { id: `${element.id}-list`, role: "listbox", hidden: "" });
    const input = R.el("input", {
      type: "search",
      placeholder: "Find a label",
      autocomplete: "off",
      role: "combobox",
      "aria-label": "Find a label",
      "aria-controls": list.id,
      "aria-expanded": false,
    });

    function draw(open) {
      const option = (match, i) => {
        const options = {
          id: `${list.id}-${i}`,
          role: "option",
          "aria-selected": i === active,
          onpointerdown: () => pick(match),
        };
        const note = match.point === null && R.el("small", null, "not mapped: show its neighbourhood");
        return R.el("li", options, R.shorten(match.label, 70), note);
      };
      R.fill(list, matches.length ? matches.map(option) : R.el("li.muted", null, "No label matches."));
      list.hidden = !open;
      input.setAttribute("aria-expanded", open);
      input.setAttribute("aria-activedescendant", open && matches.length ? `${list.id}-${active}` : "");
    }

    function pick(match) {
      draw(false);
      if (match) onPick(match);
    }

    input.addEventListener("input", () => {
      const text = input.value;
      // One question at a time, and only for the latest text: a search of millions of labels is not free.
      asked = asked.then(async () => {
        if (text !== input.value) return;
        [matches, active] = [text.trim() ? await find(text.trim()).catch(() => []) : [], 0];
        draw(Boolean(text.trim()) && document.activeElement === input);
      });
    });
    input.addEventListener("blur", () => draw(false));
    input.addEventListener("keydown", async (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (step && matches.length) {
        event.preventDefault();
        active = (active + step + matches.length) % matches.length;
        draw(true);
      }
      if (event.key === "Enter") pick(await asked.then(() => matches[active]));
    });
    R.fill(element, input, list).classList.add("search");
    return input;
  };
}
