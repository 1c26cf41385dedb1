// Helpers that every script uses. Scripts load in any order and share only `window.Reseed`,
// so they may use one another inside functions, but never while loading.
"use strict";
{
  const R = (window.Reseed ??= {});
  const SVG_TAGS = new Set(["svg", "g", "path", "line", "circle", "rect", "text"]);

  /** Build an element. Strings become text nodes, so users' text is never read as HTML. */
  R.el = (description, attributes, ...children) => {
    const [tag, ...classes] = description.split(".");
    const node = SVG_TAGS.has(tag)
      ? document.createElementNS("http://www.w3.org/2000/svg", tag)
      : document.createElement(tag);
    node.classList.add(...classes.filter(Boolean));
    for (const [name, value] of Object.entries(attributes ?? {})) {
      if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
      else if (value !== null && value !== undefined) node.setAttribute(name, value);
    }
    return R.fill(node, children);
  };

  /** Replace an element's children. Lists are flattened, and null, undefined and false are left out. */
  R.fill = (node, ...children) => {
    node.replaceChildren(...children.flat(Infinity).filter((child) => (child ?? false) !== false));
    return node;
  };

  R.byId = (id) => document.getElementById(id);
  R.count = (number) => number.toLocaleString("en");
  R.plural = (number, noun) => `${R.count(number)} ${noun}${number === 1 ? "" : "s"}`;
  R.percent = (share) => `${Math.round(100 * share)}%`;
  R.shorten = (text, most) => (text.length > most ? `${[...text].slice(0, most - 1).join("")}…` : text);
  R.same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
  /** Call `act` on Escape, unless the key is meant for a field, a menu or a dialog. */
  R.onEscape = (act) =>
    document.addEventListener("keydown", ({ key, target }) => {
      const taken =
        target.closest("input, textarea, select, [role=dialog]") || document.querySelector("dialog[open]");
      if (key === "Escape" && !taken) act();
    });

  R.sameRows = (a, b) => Boolean(a && b) && a.length === b.length && a.every((row, i) => row === b[i]);
  R.sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));
  R.randomName = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

  /** The value of a CSS variable in the current theme. */
  R.css = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

  /** A function that calls `draw` once, soon, however often it is called before then. */
  R.batched = (draw, later = requestAnimationFrame) => {
    let waiting = false;
    return () => {
      if (waiting) return;
      waiting = true;
      later(() => {
        waiting = false;
        draw();
      });
    };
  };

  /** A function of (sources, make) that calls `make` only when a source is not the one it was last time. */
  R.memo = () => {
    let last = null;
    return (sources, make) => {
      if (
        last?.sources.length !== sources.length ||
        sources.some((source, i) => source !== last.sources[i])
      ) {
        last = { sources, value: make() };
      }
      return last.value;
    };
  };

  /** Clear a canvas and match it to its size on screen. Returns a context that works in CSS pixels. */
  R.freshContext = (canvas, width = canvas.clientWidth, height = canvas.clientHeight) => {
    canvas.width = Math.max(1, Math.round(width * devicePixelRatio));
    canvas.height = Math.max(1, Math.round(height * devicePixelRatio));
    const context = canvas.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);
    return context;
  };

  /** What this browser remembers. Storage can be switched off, and then nothing is remembered. */
  R.recall = (key, otherwise) => {
    try {
      return JSON.parse(localStorage.getItem(`reseed-${key}`)) ?? otherwise;
    } catch {
      return otherwise;
    }
  };
  R.remember = (key, value) => {
    try {
      localStorage.setItem(`reseed-${key}`, JSON.stringify(value));
    } catch {
      // Nothing depends on it.
    }
    return value;
  };

  /** Call one of the server's routes. A refusal is thrown as an Error with the server's sentence. */
  R.ask = async (path, body, query = {}) => {
    const url = `${R.root}_reseed/${path}?${new URLSearchParams(query)}`;
    const post = {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(body),
    };
    const response = await fetch(url, body ? { ...post, keepalive: path === "cancel" } : {}).catch(() => {
      throw Object.assign(new Error("The Reseed server is not answering. Is it still running?"), {
        status: 0,
      });
    });
    const json = response.headers.get("Content-Type")?.startsWith("application/json");
    if (response.ok) return json ? response.json() : new Float32Array(await response.arrayBuffer());
    const message = json ? (await response.json()).error : `The server failed (${response.status}).`;
    throw Object.assign(new Error(message), { status: response.status });
  };

  /** The address of this view for someone else: it lets them in, and names this machine as they know it. */
  R.shareLink = () => {
    const link = new URL(location.href);
    if (R.token) link.searchParams.set("join", R.token);
    if (R.networkUrl && /^(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/.test(link.hostname))
      link.host = new URL(R.networkUrl).host;
    return link.href;
  };

  const lastSet = new Map();

  /** Set the props of a Dash component, skipping those that it already has. */
  R.setProps = (id, props) => {
    const changed = Object.entries(props).filter(
      ([name, value]) => !R.same(lastSet.get(`${id}.${name}`), value),
    );
    for (const [name, value] of changed) lastSet.set(`${id}.${name}`, value);
    if (changed.length) window.dash_clientside.set_props(id, Object.fromEntries(changed));
  };

  /** In a clientside callback: the control that the user changed, or null if it only echoes `setProps`. */
  R.changedControl = () => {
    const { prop_id: key, value } = window.dash_clientside.callback_context.triggered[0] ?? {};
    if (!lastSet.has(key) || R.same(lastSet.get(key), value)) return null;
    lastSet.set(key, value);
    return { id: key.slice(0, key.lastIndexOf(".")), value };
  };
}
