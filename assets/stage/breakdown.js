// Picks cells of the table that `present/panels/breakdown.py` draws: by a click, a drag, or Shift and a click.
import { memo } from "reseed/lib/change.js";
import { all, onAny } from "reseed/lib/dom.js";
import { unpackRows } from "reseed/state/rows.js";
import { view } from "reseed/state/view.js";
import { drawn } from "reseed/stage/scenes.js";

const CELLS = ".breakdown :is(tbody td, [data-name])";
const once = memo();
/** @type {any} The corner from which a block is picked. */
let anchor;
/** @type {any} The opposite one, during a drag. */
let reached;

/** The cells between two. A heading stands for its whole column. @param {any} from @param {any} to */
function block(from, to) {
  const table = from.closest("table");
  const [left, right] = [from, to].map((cell) => cell.cellIndex).sort((a, b) => a - b);
  const [top, bottom] = [from, to].map((cell) => cell.parentNode.rowIndex).sort((a, b) => a - b);
  const cells = [...table.rows]
    .slice(top, from.dataset.name && to.dataset.name ? -1 : bottom + 1)
    .flatMap((row) => [...row.cells].slice(left, right + 1));
  const names = [...new Set([left, right])].map((place) => table.rows[0].cells[place].dataset.name);
  const groups = bottom + 1 - Math.max(top, 1);
  const among = groups ? `, in ${groups} group${groups > 1 ? "s" : ""}` : "";
  return { table, cells, name: `${table.dataset.column}: ${names.join(" – ")}${among}` };
}

/** @param {any} cell */
const rowsIn = (cell) => unpackRows(cell.firstChild?.dataset.cell ?? "");

/** @param {any} from @param {any} to */
function pick(from, to) {
  const { table, cells, name } = block(from, to);
  const selection = cells.flatMap(rowsIn).sort((a, b) => a - b);
  if (selection.length) view.set({ selection, origin: { ...JSON.parse(table.dataset.picks), column: name } });
}

/** @param {any} [to] */
function brush(to) {
  const inside = new Set(to && block(anchor, to).cells);
  for (const cell of all(CELLS)) cell.classList.toggle("brushed", inside.has(cell));
  reached = to;
}

/** @param {any} cell */
const isBeside = (cell) => anchor?.closest("table") === cell.closest("table");

onAny("pointerdown", CELLS, (cell, { button, shiftKey, target, pointerId }) => {
  if (button || shiftKey) return;
  if (target.hasPointerCapture(pointerId)) target.releasePointerCapture(pointerId); // which a touch takes
  anchor = cell;
  brush(cell);
});
onAny("pointerover", CELLS, (cell) => reached && isBeside(cell) && brush(cell));
addEventListener("pointercancel", () => brush());
addEventListener("pointerup", () => {
  if (!reached) return;
  if (reached !== anchor && anchor.isConnected) pick(anchor, reached);
  brush();
});
onAny("click", CELLS, (cell, { shiftKey }) =>
  pick(shiftKey && isBeside(cell) ? anchor : (anchor = cell), cell),
);

// A cell is lit if all its rows are selected, whatever selected them.
drawn.on(() => {
  const { selection } = view.get();
  once([selection, ...all(".breakdown table").flatMap((table) => [table, table.textContent])], () => {
    const chosen = new Set(selection);
    for (const { parentNode: cell } of all(".breakdown [data-cell]")) {
      const rows = chosen.size ? rowsIn(cell) : [];
      cell.classList.toggle("lit", rows.length > 0 && rows.every((row) => chosen.has(row)));
    }
  });
});
