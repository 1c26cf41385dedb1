// What every page has around it: the header, dialogs, the theme, and the view's bridge to Dash.
"use strict";
{
  const R = (window.Reseed ??= {});
  const MOST_RECENT = 8;
  let listed, toastTimer;

  R.toast = (text) => {
    const toast = R.byId("toast");
    if (!toast) return setTimeout(R.toast, 100, text);
    toast.textContent = text;
    clearTimeout(toastTimer);
    toastTimer = setTimeout(() => (toast.textContent = ""), 3000 + 40 * text.length);
  };

  /** Put a data set in this browser's own menu. The server lists nobody's files. */
  R.listData = (value, label) => {
    if (listed.options.some((option) => option.value === value)) return;
    const others = R.recall("recent", []).filter((option) => option.value !== value);
    R.remember("recent", [{ value, label }, ...others].slice(0, MOST_RECENT));
    showData(R.view.get());
  };

  function showData(view) {
    const value = view.data ?? listed.default;
    const own = R.recall("recent", []).filter(
      (mine) => !listed.options.some((option) => option.value === mine.value),
    );
    const options = [...listed.options, ...own];
    if (!options.some((option) => option.value === value))
      options.push({ value, label: "Data of this link" });
    R.setProps("data-set", { options, value });
  }

  function follow(view) {
    showData(view);
    const { selection, ...rest } = view; // server callbacks need no selection, and it can be large
    R.setProps("view", { data: rest });
    const page = location.pathname.slice(R.root.length).split("/")[0];
    const kept = Object.entries({ ...R.view.study(view), selection }).filter(
      ([, value]) => value !== undefined,
    );
    for (const link of document.querySelectorAll(".top nav a")) {
      link.hash = R.view.encode(link.dataset.page === page ? view : Object.fromEntries(kept));
      if (link.dataset.page === page) link.setAttribute("aria-current", "page");
    }
  }

  async function share() {
    R.view.set({ data: R.view.get().data ?? listed.default }, { replace: true });
    const link = R.shareLink();
    try {
      await navigator.clipboard.writeText(link);
      R.toast("The link to this view is copied.");
    } catch {
      prompt("The link to this view:", link); // the clipboard needs HTTPS or localhost
    }
  }

  function switchTheme() {
    const { dataset } = document.documentElement;
    dataset.theme = R.remember("theme", dataset.theme === "dark" ? "light" : "dark");
    dispatchEvent(new Event("reseed-theme"));
  }

  R.openDialog = (id) => {
    R.byId(id).showModal();
    R.byId(id).dispatchEvent(new Event("reseed-opened", { bubbles: true }));
    window.dash_clientside.set_props(`${id}-opened`, { data: Date.now() });
  };

  document.addEventListener("click", ({ target }) => {
    const { opens, closes } = target.closest("[data-opens], [data-closes]")?.dataset ?? {};
    if (opens) R.openDialog(opens);
    if (closes) R.byId(closes).close();
    if (target.closest("#share")) share();
    if (target.closest("#theme")) switchTheme();
  });

  (window.dash_clientside ??= {}).shell = {
    start(value, options) {
      listed = { default: value, options };
      R.view.watch(follow);
    },

    chooseData() {
      const changed = R.changedControl();
      if (changed?.value) R.view.open(changed.value);
    },

    patchView(patch) {
      document.querySelector("dialog[open]")?.close();
      if (patch) R.view.set(patch);
    },

    showKind(kind) {
      for (const part of document.querySelectorAll("[data-kinds]"))
        part.hidden = !part.dataset.kinds.split(" ").includes(kind);
    },
  };
}
