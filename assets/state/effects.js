// Effects are what a click, a control or a callback can make the page do, as {name: value}.
// Python declares them in `present/contract/effects.py`. A module carries out its own, with `handle`.
import { byId, css, onAny, theme } from "reseed/lib/dom.js";
import { remember } from "reseed/lib/storage.js";
import { local, refresh, view } from "reseed/state/view.js";

/** @type {{[Name in keyof Effects]: (value: Required<Effects>[Name], element?: HTMLElement) => unknown}} */
const handlers = {
  view: (patch) => view.set(patch),
  reset: (next) => view.reset(next),
  local: (patch) => local.set(patch),
  refresh: () => refresh.emit(),
  focuses: (id) => byId(id)?.focus(),
  reveals: (id) => byId(id)?.scrollIntoView({ block: "nearest" }),
  hidesTakeaways: (hides) => local.set({ hideTakeaways: remember("hide-takeaways", hides) }),
  theme() {
    document.documentElement.dataset.theme = remember("theme", theme() === "dark" ? "light" : "dark");
    tellColors();
  },
};

/** @param {typeof handlers} more */
export const handle = (more) => Object.assign(handlers, more);

/** @param {Effects | null | undefined} effects @param {HTMLElement} [element] The one that was pressed. */
export function apply(effects, element) {
  for (const [name, value] of Object.entries(effects ?? {})) Object(handlers)[name](value, element);
}

/** Plotly's figures cannot read CSS, so Python is told the theme's colours. */
export function tellColors() {
  const names = ["text", "muted", "line", "surface", "sunken", "accent", "lit"];
  local.set({ colors: Object.fromEntries(names.map((name) => [name, css(name)])) });
}

onAny("click", "[data-does]:not(option)", (element) => apply(JSON.parse(element.dataset.does), element));
onAny("change", "select.menu", (menu) => apply(JSON.parse(menu.selectedOptions[0].dataset.does), menu));
onAny("input", "[data-stops]", (slider) => apply(JSON.parse(slider.dataset.stops)[slider.value], slider));
// Dash's text boxes report Enter themselves.
onAny(
  "keydown",
  "dialog :is([type=radio], [type=checkbox])",
  (box, { key }) => key === "Enter" && box.closest("dialog").querySelector("footer .primary")?.click(),
);
