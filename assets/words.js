// The Words page: keeps its inputs in the view, and turns the view into one question for each panel.
"use strict";
{
  const R = (window.Reseed ??= {});
  // The keys of the view that each panel depends on. Links are kept for ever, so these names stay.
  const PANELS = {
    neighbors: ["word"],
    analogy: ["analogy", "exclude"],
    matrix: ["matrix"],
    axes: ["x", "y", "plot"],
    phrases: ["phrase", "sentences"],
  };
  const TYPED = ["word", "analogy", "matrix", "x", "y", "plot", "phrase"];
  const COLORS = ["text", "muted", "line", "surface", "sunken", "accent", "lit"];
  const NEIGHBORHOOD = 300;
  let about, wanted, box;

  /** What is asked: the view's value for each key, or else the worked example. */
  function values() {
    const view = R.view.get();
    const typed = TYPED.map((key) => [key, `${view[key] ?? about.examples[key]}`]);
    return {
      ...Object.fromEntries(typed),
      exclude: view.exclude !== false,
      sentences: box.show(view.sentences, about.examples.sentences),
    };
  }

  function ask() {
    if (!about?.examples) return;
    const now = values();
    for (const key of TYPED) R.setProps(`words-${key}`, { value: now[key] });
    R.setProps("words-exclude", { value: now.exclude ? ["yes"] : [] });
    const theme = Object.fromEntries(COLORS.map((name) => [name, R.css(name)]));
    for (const [panel, keys] of Object.entries(PANELS)) {
      const asked = Object.fromEntries(keys.map((key) => [key, now[key]]));
      R.setProps(`words-${panel}-question`, {
        data: { data: about.data, ...asked, ...(panel !== "phrases" && { theme }) },
      });
    }
  }

  function wayOn(heading, sentence) {
    const press = (id) => () => R.byId(id).click();
    return R.el(
      "div.panel.way-on",
      null,
      R.el("h1", null, heading),
      R.el("p", null, sentence),
      R.el("div.offers", null, [
        R.el(
          "button.primary",
          { onclick: () => R.view.set({ data: "words", subset: null, selection: null }) },
          "Use the built-in words",
        ),
        about && R.el("button", { onclick: press("show-reading") }, "See how it was read"),
        R.el("button.needs-uploads", { onclick: press("open-file") }, "Open a file"),
      ]),
    );
  }

  function introduce(error) {
    R.byId("words-panels").toggleAttribute("data-shown", Boolean(about?.examples));
    if (!about) return wayOn("This data set cannot be shown", error);
    if (!about.examples) {
      return wayOn(
        `“${about.title}” has no labels`,
        "This page looks rows up by their labels. Choose a label column, or open the vectors together with a labels file.",
      );
    }
    const [rows, dimensions] = about.shape;
    return [
      R.el("h1", null, about.title),
      R.el(
        "p.muted",
        { title: about.description },
        `All ${R.plural(rows, "label")} are searched, by cosine in ${R.plural(dimensions, "dimension")}. Change any example and press Enter.`,
      ),
    ];
  }

  async function follow({ data = "" }) {
    if (data === wanted) return ask();
    [wanted, about] = [data, null];
    const found = await R.ask("words/about", null, { data }).catch((error) => error);
    if (data !== wanted) return;
    about = found instanceof Error ? null : found;
    R.fill(R.byId("words-about"), introduce(found.message));
    if (about) R.listData(about.data, about.title);
    ask();
  }

  const explore = (view) => location.assign(R.root + R.view.encode(view));

  function mapWord() {
    const typed = R.byId("words-word").value;
    explore({
      data: about.data,
      subset: { kind: "near", count: NEIGHBORHOOD, values: [typed.trim() || typed] },
    });
  }

  async function mapSentences() {
    try {
      const { data, title } = await R.ask("words/sentences", { data: about.data, sentences: box.commit() });
      R.listData(data, title);
      explore({ data });
    } catch (error) {
      box.say(error.message, true);
    }
  }

  function press({ target }) {
    const { sets, value } = target.closest("[data-sets]")?.dataset ?? {};
    if (!sets) return;
    R.view.set({ [sets]: value });
    R.byId(`words-${sets}`).focus(); // the button is about to be replaced
  }

  (window.dash_clientside ??= {}).words = {
    start() {
      box = new R.SentenceBox(R.byId("words-sentences"), R.byId("words-sentences-note"), (sentences) =>
        R.view.set({ sentences }),
      );
      R.byId("words").addEventListener("click", press);
      R.byId("words-map-word").addEventListener("click", mapWord);
      R.byId("words-map-sentences").addEventListener("click", mapSentences);
      R.byId("words-upload").addEventListener("click", () =>
        R.chooseFiles({}, ([{ file }]) => box.load(file)),
      );
      addEventListener("reseed-theme", ask);
      R.view.watch(follow);
    },

    control() {
      const { id, value } = R.changedControl() ?? {};
      if (id === "words-exclude") R.view.set({ exclude: value.length ? null : false });
      else if (id) R.view.set({ [id.replace("words-", "")]: value ?? "" });
    },
  };
}
