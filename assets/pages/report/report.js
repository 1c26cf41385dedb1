// A saved report: the linked views, with scenes and panels that Python stored in the file.
import { all, byId, el, fill } from "reseed/lib/dom.js";
import { showMarkup } from "reseed/lib/markup.js";
import { fixed, shorten } from "reseed/lib/text.js";
import { bytesOf, unzipped } from "reseed/lib/unpack.js";
import { keep } from "reseed/state/resources.js";
import { packRows, unpackRows } from "reseed/state/rows.js";
import { local, view } from "reseed/state/view.js";
import { LinkedMap } from "reseed/stage/linked-map.js";
import { namesOf } from "reseed/stage/scenes.js";
import { searchBox } from "reseed/stage/search.js";
import "reseed/stage/breakdown.js";
import "reseed/stage/selecting.js";

const MOST_MATCHES = 8;

/** @param {string} url @returns {Source} */
const stored = (url) => ({ url, sent: true });

const data = JSON.parse(byId("reseed-report").textContent);
const panels = await unzipped(data.panels);
const [nearest, values] = [
  new Uint32Array(bytesOf(data.nearest.rows)),
  new Float32Array(bytesOf(data.nearest.values)),
];

/** @type {Record<string, Scene>} */
const maps = {};
keep({ names: data.names, groups: data.groups, parts: data.parts });
for (const [name, column] of Object.entries(data.columns)) keep({ [`column:${name}`]: column });
for (const [key, { numbers, ...lettering }] of Object.entries(data.maps)) {
  keep({ [`map ${key}`]: new Uint16Array(bytesOf(numbers)), [`clumps ${key}`]: data.clumps[key] });
  maps[key] = {
    ...lettering,
    points: stored(`map ${key}`),
    origin: { key },
  };
}

/** The template's blank row, filled in for each of the first members. @param {number[]} selection */
function memberTable(selection) {
  const [table, inside] = [byId("members").content.cloneNode(true), new Set(selection)];
  const [[blank], name] = [all("tr", table), namesOf({ names: stored("names") })?.name ?? String];
  const rows = selection.slice(0, data.nearest.most).map((point) => {
    const row = blank.cloneNode(true);
    const cells = all(".neighbor", row);
    const others = [...nearest.subarray(cells.length * point, cells.length * (point + 1))];
    row.dataset.marks = JSON.stringify([point, ...others]);
    Object.assign(row.firstChild, { title: name(point), textContent: shorten(name(point), 80) });
    cells.forEach((cell, i) => {
      cell.classList.toggle("inside", inside.has(others[i]));
      fill(cell, shorten(name(others[i]), 40), el("small", {}, fixed(values[cells.length * point + i], 2)));
    });
    return row.outerHTML;
  });
  blank.parentNode.innerHTML = rows.join("");
  return el("div", {}, table).innerHTML;
}

function show() {
  const { color = "verdict", pane = "checks", selection, origin, clumps = data.unfolded } = view.get();
  const shown = `${view.get().shown}`;
  /** @type {Scene} */
  const map = {
    study: "report",
    maps,
    shown,
    names: stored("names"),
    clusters: stored("groups"),
    parts: stored("parts"),
    clumps: clumps && shown in data.clumps ? stored(`clumps ${shown}`) : undefined,
    column: color.startsWith("column:") ? stored(color) : undefined,
    colorAll: color === "cluster",
    listOrigin: { key: "all" },
  };
  local.set({ scenes: { map } });
  const rows = selection && packRows(selection);
  const [verdict, checks] = (rows && panels.evidence[`${origin?.key}`]?.[rows]) ?? panels.noEvidence;
  const body = rows && pane === "about" ? (panels.about[rows] ?? panels.noAbout) : checks;
  showMarkup(byId("clusters"), clumps ? (panels.clumps[shown] ?? panels.noClumps) : panels.folded);
  showMarkup(byId("verdict"), selection ? verdict : panels.hint);
  showMarkup(byId("tabs"), selection ? panels.tabs[pane] : "");
  showMarkup(
    byId("pane"),
    !selection ? panels.invitation : pane === "members" ? memberTable(selection) : body,
  );
  byId("own-map").hidden = shown === data.key;
}

function listMatches() {
  const wanted = `${local.get().find ?? ""}`.trim().toLowerCase();
  const options = /** @type {string[]} */ (wanted ? data.names.labels : [])
    .map((label, point) => ({ label, point, at: label.toLowerCase().indexOf(wanted) }))
    .filter(({ at }) => at >= 0)
    .sort((a, b) => a.at - b.at || a.label.length - b.label.length)
    .slice(0, MOST_MATCHES)
    .map(({ label, point }) =>
      el("li", { role: "option", "data-does": `{"finds":${point}}` }, shorten(label, 70)),
    );
  const list = el(
    "ul",
    { role: "listbox" },
    options.length ? options : el("li.muted", {}, "No label matches."),
  );
  fill(byId("matches"), wanted && list);
}

for (const id of ["linked", "evidence", "theme"]) byId(id).hidden = false;
new LinkedMap(byId("map"));
if (byId("search")) {
  searchBox(byId("search"));
  byId("search").addEventListener("input", listMatches);
}
view.changed.on(show);
view.set({
  shown: data.key,
  color: data.color,
  selection: unpackRows(data.selection ?? ""),
  origin: { key: "exported" },
});
