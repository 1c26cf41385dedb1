// Joins the grid that `rows/table.py` describes to the server's pages, the map and the view.
import { memo, sleep } from "reseed/lib/change.js";
import { ask, facts } from "reseed/lib/client.js";
import { all, byId, el, onAny } from "reseed/lib/dom.js";
import { count, sentenceOf } from "reseed/lib/text.js";
import { question } from "reseed/shell/panel.js";
import { apply, handle } from "reseed/state/effects.js";
import { local, refresh, view } from "reseed/state/view.js";
import { openPoint, pointAt } from "reseed/stage/pointer.js";
import { drawn } from "reseed/stage/scenes.js";

const src = `${facts.root}_dash-component-suites/dash_ag_grid/dash_ag_grid.min.js`;
/** @type {Promise<unknown> | undefined} */
let loading;
const once = { grid: memo(), columns: memo(), rows: memo() };
/** @type {Table} */
let table;
/** @type {any} The grid in the page. There is none while the next is being made, and answers for the last may still come. */
let grid;
let [passing, failed] = [0, false];
/** @type {{grid?: unknown, listed?: string, asked?: object}} What the grid's rows were last asked for with. */
let loaded = {};

/** @param {{address: string, data?: {point: string}}} cell */
const Picture = ({ address, data }) =>
  data ? React.createElement("img", { className: "picture", src: address + data.point, alt: "" }) : null;
Object.assign(window, { dashAgGridComponentFunctions: { Picture } });

/** @param {Table} next */
async function showTable(next) {
  table = next;
  const own = await once.grid([next.study], () => makeGrid(next.grid));
  if (table !== next) return;
  grid = own;
  const { columnDefs } = next.grid.props;
  once.columns([own, JSON.stringify(columnDefs)], () => own.setGridOption("columnDefs", columnDefs));
  once.rows([own, next.listed, next.version], load);
}

/** Other rows get a new grid, without the last one's filters. @param {Table["grid"]} component */
async function makeGrid(component) {
  grid = undefined;
  await (loading ??= new Promise((onload) => document.head.append(el("script", { src, onload }))));
  const id = `rows-grid-${Date.now()}`;
  dash_clientside.set_props("rows-holder", { children: { ...component, props: { ...component.props, id } } });
  const made = await dash_ag_grid.getApiAsync(id);
  while (!made.getGridOption("datasource")) await sleep(10); // Dash's own, which ours must come after
  made.addEventListener("selectionChanged", offer);
  made.addEventListener("cellClicked", open);
  made.addEventListener("cellKeyDown", (/** @type {any} */ cell) => cell.event.key === "Enter" && open(cell));
  return made;
}

/** The same rows keep their ticks, and stay in sight until their new cells come. */
function load() {
  const areSame = loaded.grid === grid && loaded.listed === table.listed;
  [loaded, failed] = [{ grid, listed: table.listed, asked: question(table.keys) }, false];
  if (areSame) return grid.refreshInfiniteCache();
  grid.setFilterModel(null); // it was set for other rows, and might hide all of these
  grid.deselectAll();
  grid.setGridOption("datasource", { getRows });
}

/** @param {any} params */
async function getRows({ startRow, sortModel, filterModel, successCallback, failCallback }) {
  const [own, asked] = [loaded.grid, { ...loaded.asked, startRow, sortModel, filterModel }];
  const page = await ask("rows/page", asked).catch((error) => {
    if (own !== grid) return;
    failed = true;
    failCallback();
    if (error.status) apply({ toast: error.message });
  });
  if (!page || own !== grid) return;
  successCallback(page.rowData, page.rowCount);
  passing = grid.getDisplayedRowCount();
  offer();
}

/** @param {any} cell */
const open = ({ data, colDef }) => data && colDef.field && view.set({ row: Number(data.point) });
/** @returns {number[]} */
const ticked = () => (grid?.getSelectedRows() ?? []).map((/** @type {any} */ row) => Number(row.point));

const isShown = () => grid && view.get().table && !byId("rows")?.hasAttribute("data-stale");

function offer() {
  const filtered = grid?.isAnyFilterPresent();
  const offered = ticked().length || (filtered ? passing : 0);
  byId("rows-status").textContent = filtered ? `Passing the filters: ${count(passing)}` : "";
  byId("rows-name").hidden = !ticked().length;
  Object.assign(byId("rows-select"), {
    hidden: !offered,
    textContent: offered === 1 ? "Select this row" : `Select these ${count(offered)}`,
  });
}

/** The ticked rows, or else all that pass the filters. */
async function select() {
  if (!grid) return;
  const [own, { origin, keys }] = [ticked().sort((a, b) => a - b), table];
  const asked = { ...question(keys), filterModel: grid.getFilterModel() };
  const selection = own.length ? own : (await ask("rows/passing", asked)).rows;
  if (table.origin === origin) view.set({ selection, origin });
  grid?.setFilterModel(null);
}

handle({ table: showTable });
onAny("click", "#rows-select", () => select().catch((error) => apply({ toast: sentenceOf(error) })));
// The names dialog works on the selection, so any button that opens it first selects the ticked rows.
onAny("click", `[data-does='{"opens":"names"}']`, () => isShown() && ticked().length && select());
onAny("pointerover", "#rows [row-id]", (row) => pointAt({ points: [Number(row.getAttribute("row-id"))] }));
onAny("pointerout", "#rows [row-id]", () => pointAt(null));
refresh.on(() => failed && grid && load());
// Another study's rows must not be clicked while this one's are on their way.
drawn.on(() => {
  byId("rows")?.toggleAttribute("data-stale", local.get().scenes?.map?.study !== table?.study);
  for (const row of all("#rows [row-id]"))
    row.ariaCurrent = `${row.getAttribute("row-id") === `${openPoint()}`}`;
});
