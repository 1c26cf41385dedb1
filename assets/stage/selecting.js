// Elements that stand for rows, such as the list's, and the keys that move among them.
import { all, onAny, setIfNew } from "reseed/lib/dom.js";
import { handle } from "reseed/state/effects.js";
import { packRows, unpackRows } from "reseed/state/rows.js";
import { view } from "reseed/state/view.js";
import { linkedMaps } from "reseed/stage/linked-map.js";
import { drawn, sceneOf } from "reseed/stage/scenes.js";
import { paintThumbnails } from "reseed/stage/thumbnails.js";

const ITEMS = "button, [role=button]";
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {Element | undefined} */
let revealed;

drawn.on(paintThumbnails);
drawn.on(markChosen);
drawn.on(() => {
  const clusters = [...linkedMaps.values()].flatMap((map) => map.view.picture?.clusters ?? []);
  const tints = new Map(clusters.map(({ rows, tint }) => [rows, tint]));
  for (const item of all(".cluster")) item.style.setProperty("--tint", tints.get(item.dataset.rows) ?? "");
});

function markChosen() {
  const { selection } = view.get();
  const packed = selection && packRows(selection);
  for (const item of all("[data-rows]")) setIfNew(item, "aria-pressed", item.dataset.rows === packed);
  for (const group of all("[data-arrows]")) {
    const items = all(ITEMS, group);
    const entry =
      items.find((item) => item.matches(":focus")) ??
      group.querySelector("[aria-pressed=true]") ??
      group.querySelector("[data-entry]") ??
      items[0];
    for (const item of items) setIfNew(item, "tabindex", item === entry ? 0 : -1);
  }
  const [row] = all(".rows [aria-pressed=true]");
  if (row !== revealed) revealer.disconnect();
  if (row && row !== revealed) {
    row.closest(".rows details")?.setAttribute("open", "");
    revealer.observe(row.closest(".rows"));
  }
  revealed = row;
}

// Keeps the chosen row in sight, at once and when the evidence takes some of the list's room.
// Only the list scrolls: `scrollIntoView` would move a small window away from the map.
const revealer = new ResizeObserver(([{ target }]) => {
  const [row] = all("[aria-pressed=true]", target);
  if (!row) return;
  const [list, own] = [target, row].map((element) => element.getBoundingClientRect());
  target.scrollTop += Math.min(0, own.top - list.top - 2) + Math.max(0, own.bottom - list.bottom + 2);
});

/** The nearest item straight above or below, or in the next column. @param {Element[]} items @param {Element} from @param {number[]} way */
function neighbor(items, from, [right, down]) {
  /** @param {Element} item */
  const middle = (item) => {
    const { x, y, width, height } = item.getBoundingClientRect();
    return [Math.round(x + width / 2), y + height / 2];
  };
  const [x, y] = middle(from);
  const ahead = items
    .filter((item) => !item.closest(".parts:not([open])"))
    .map((item) => ({ item, dx: middle(item)[0] - x, dy: middle(item)[1] - y }))
    .filter(({ dx, dy }) => (right ? dx * right > 2 : Math.abs(dx) <= 2 && dy * down > 0));
  const column = (/** @type {number} */ dx) => Math.round(Math.abs(dx) / 5);
  return ahead.sort((a, b) => column(a.dx) - column(b.dx) || Math.abs(a.dy) - Math.abs(b.dy))[0]?.item;
}

/** @param {Element} item */
const press = (item) => item.dispatchEvent(new MouseEvent("click", { bubbles: true }));

onAny("click", "[data-rows]", (item) =>
  view.set({
    selection: unpackRows(item.dataset.rows),
    origin: JSON.parse(item.closest("[data-origin]").dataset.origin),
    ...JSON.parse(item.dataset.also ?? "{}"),
  }),
);

/** Outline a row of the list on every map of its points. @param {any} [item] */
function outlineOnMaps(item) {
  const points = item && unpackRows(item.dataset.rows);
  for (const [slot, { view: map }] of linkedMaps) {
    const { origin, unlit } = sceneOf(slot) ?? {};
    map.outline(origin?.twin || unlit ? undefined : points);
  }
}

onAny(
  "pointerover",
  ".cluster",
  (item, { pointerType, relatedTarget }) =>
    pointerType === "mouse" && !item.contains(relatedTarget) && outlineOnMaps(item),
);
onAny("pointerout", ".cluster", (item, { relatedTarget }) => item.contains(relatedTarget) || outlineOnMaps());
onAny("click", ".cluster", () => outlineOnMaps());

// A menu closes after any click but the one that opens it.
onAny("click", "body", (_, { target }) => {
  for (const menu of all("details.popup[open]")) if (!menu.firstChild.contains(target)) menu.open = false;
});

onAny("keydown", "[data-arrows]", (group, event) => {
  const presses = event.target.matches("[role=button]") && ["Enter", " "].includes(event.key);
  const next = /** @type {any} */ (
    ARROWS[event.key] && neighbor(all(ITEMS, group), event.target, ARROWS[event.key])
  );
  if (presses || ARROWS[event.key]) event.preventDefault();
  next?.focus();
  if (presses || (next && group.dataset.arrows === "press")) press(next ?? event.target);
});

onAny("keydown", "body", (_, { key, target }) => {
  const taken =
    target.closest("input, textarea, select, [role=dialog]") || document.querySelector("dialog[open]");
  const [menu] = all("details.popup[open]");
  if (key === "Escape" && menu) menu.open = false;
  else if (key === "Escape" && !taken)
    view.set(view.get().row === undefined ? { selection: null } : { row: null });
});

handle({
  /** A selection that came without its map, as from an early link, gets the one that Python judged it by. */
  origin: (origin) =>
    origin && view.get().selection && !view.get().origin?.method && view.set({ origin }, "replace"),
  leavesTwin: (leaves) => leaves && view.get().origin?.twin && view.set({ selection: null }, "replace"),
});
