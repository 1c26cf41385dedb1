// The dialog that opens a map made elsewhere: a file of coordinates, or a map that came with the data.
"use strict";
{
  const R = (window.Reseed ??= {});
  let sending = null;

  const say = (text, kind = "muted") =>
    R.fill(R.byId("foreign-status"), text && R.el(`p.${kind}`, null, text));

  /** Show the map, unless the server refuses it. `find` resolves to its name. */
  async function show(find) {
    sending?.abort();
    const { signal } = (sending = new AbortController());
    say("Opening…");
    try {
      const { method, ...view } = R.view.get();
      const map = await find(signal);
      if (map) await R.ask("study", { ...R.view.study(view), map });
      if (signal.aborted) return;
      if (map === view.map && R.stage.error) return location.reload(); // it restores the link's view
      R.byId("foreign").close();
      const sweep = method === "umap" ? method : null;
      R.view.set({ map, method: sweep, perplexity: null, seed: null, selection: null });
    } catch (error) {
      if (!signal.aborted) say(error.message, "error");
    }
  }

  function send(files) {
    if (!files.length) return;
    if (files.length > 1) return say("A map is one file.", "error");
    show(async (signal) => {
      const source = await R.upload(files, { signal, onProgress: () => {} });
      return (await R.ask("maps", { source, data: R.view.get().data })).map;
    });
  }

  /** Files that are dropped on the dialog are a map, and not the vectors that the page would take them for. */
  function takeDrops(dialog) {
    for (const type of ["dragenter", "dragover", "dragleave", "drop"])
      dialog.addEventListener(type, (event) => {
        event.stopPropagation();
        event.preventDefault();
        if (type === "drop") send([...event.dataTransfer.files].map((file) => ({ name: file.name, file })));
      });
  }

  (window.dash_clientside ??= {}).foreign = {
    start() {
      R.byId("foreign").addEventListener("close", () => sending?.abort());
      R.byId("foreign-choose")?.addEventListener("click", () => R.chooseFiles({}, send));
      takeDrops(R.byId("foreign"));
    },

    fill() {
      const own = R.stage.study?.info.maps ?? [];
      const button = (map, text) => R.el("button", { onclick: () => show(async () => map) }, text);
      say(null);
      R.fill(R.byId("foreign-own"), [
        own.length > 0 && R.el("span", null, "In this data:"),
        own.map((name) => button(name, R.shorten(name, 50))),
      ]);
      R.fill(R.byId("foreign-close"), R.view.get().map && button(null, "Close the open map"));
    },
  };
}
