// The view: everything that the visitor has chosen. It lives in the address, after the "#".
"use strict";
{
  const R = (window.Reseed ??= {});
  const VERSION = 1; // links are kept for ever: a change of format needs a new number and a migration
  const TEXT = ["data", "method", "metric", "color", "map"]; // written as they are; any other value is JSON
  const SELECTION = ["selection"];
  const PICKING = ["selection", "clump", "picked"]; // `origin`, the run in which points were picked, goes with these

  /** Rising row numbers as base64url: each gap to the row before, seven bits a byte. */
  function packRows(rows) {
    let bytes = "";
    rows.forEach((row, i) => {
      let gap = row - (i ? rows[i - 1] : 0);
      for (; gap > 127; gap >>>= 7) bytes += String.fromCharCode((gap & 127) | 128);
      bytes += String.fromCharCode(gap);
    });
    return btoa(bytes).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  }

  function unpackRows(text) {
    const rows = [];
    let [row, shift] = [0, 0];
    for (const character of atob(text.replaceAll("-", "+").replaceAll("_", "/"))) {
      const byte = character.charCodeAt(0);
      row += (byte & 127) * 2 ** shift;
      shift = byte > 127 ? shift + 7 : 0;
      if (!shift) rows.push(row);
    }
    return [...new Set(rows)];
  }

  function encode(view) {
    const pairs = Object.entries(view).map(([key, value]) => {
      const text = TEXT.includes(key)
        ? value
        : SELECTION.includes(key)
          ? packRows(value)
          : JSON.stringify(value);
      return [key, text];
    });
    return pairs.length ? `#${new URLSearchParams([["v", VERSION], ...pairs])}` : "";
  }

  /** A part that cannot be read is left out, and `problem` says so. */
  function decode(hash) {
    const [view, parts] = [{}, new URLSearchParams(hash.slice(1))];
    if (!parts.has("v")) return { view };
    let problem = Number(parts.get("v")) > VERSION ? "This link was made by a newer Reseed." : undefined;
    parts.delete("v");
    for (const [key, text] of parts) {
      try {
        view[key] = TEXT.includes(key) ? text : SELECTION.includes(key) ? unpackRows(text) : JSON.parse(text);
      } catch {
        problem ??= `This link is damaged: its “${R.shorten(key, 20)}” was left out.`;
      }
    }
    return { view, problem };
  }

  const listeners = [];
  let { view: current, problem } = { view: null };
  let last = { keys: "", time: 0 };

  function read() {
    ({ view: current, problem } = decode(location.hash));
    if (problem) R.toast(problem);
  }

  function announce() {
    for (const listener of listeners) listener(current);
  }

  R.view = {
    encode,
    decode,

    get() {
      if (!current) read();
      return current;
    },

    /** Change some keys; null removes one. Quick changes of the same keys share one step of Back. */
    set(patch, { replace = false } = {}) {
      const stale = PICKING.some((key) => key in patch) && { origin: null };
      const next = Object.fromEntries(
        Object.entries({ ...this.get(), ...stale, ...patch }).filter(([, v]) => v !== null),
      );
      if (R.same(next, current)) return;
      current = next;
      const now = { keys: Object.keys(patch).join(), time: performance.now() };
      const merge = replace || (now.keys === last.keys && now.time - last.time < 500);
      history[merge ? "replaceState" : "pushState"](
        null,
        "",
        location.pathname + location.search + encode(next),
      );
      last = now;
      announce();
    },

    /** Call the listener now, and after every change. */
    watch(listener) {
      listeners.push(listener);
      listener(this.get());
    },

    /** The keys that say which study is meant. When one changes, a selection no longer holds. */
    study(view = this.get()) {
      const { data, subset, metric, perplexities, seeds, map } = view;
      return { data, subset, metric, perplexities, seeds, map };
    },

    /** Start afresh on another data set. */
    open(data, more = {}) {
      this.set({ ...Object.fromEntries(Object.keys(this.get()).map((key) => [key, null])), data, ...more });
    },
  };

  addEventListener("popstate", () => {
    read();
    announce();
  });
}
