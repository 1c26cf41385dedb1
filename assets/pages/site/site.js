// The static site: a lesson's page, with the parts that `export/site/recording.py` made ahead.
import { all, byId, el } from "reseed/lib/dom.js";
import { showMarkup } from "reseed/lib/markup.js";
import { recall } from "reseed/lib/storage.js";
import { unzipped } from "reseed/lib/unpack.js";
import { FilmPlayer } from "reseed/pages/lessons/player.js";
import "reseed/pages/lessons/quiz.js";
import { toast } from "reseed/shell/dialogs.js";
import { HistoryWriter } from "reseed/state/history.js";
import { decode, encode } from "reseed/state/link.js";
import { keep } from "reseed/state/resources.js";
import { packRows } from "reseed/state/rows.js";
import { local, view } from "reseed/state/view.js";
import { LinkedMap } from "reseed/stage/linked-map.js";
import "reseed/stage/selecting.js";

const page = JSON.parse(byId("reseed-site").textContent);
/** @type {Record<string, Record<string, string>>} Each data file puts its packed pieces here. */
const loaded = (Object(window).reseedData = {});
/** @type {Record<string, Promise<any>>[]} */
const [files, pieces] = [{}, {}];

/** Adds up the moves from frame to frame. @param {number[][]} frames */
function filmOf(frames) {
  const at = frames[0].map(() => 0);
  return Float32Array.from(
    frames.flatMap(([step, cost, unit, ...moves]) => [
      step,
      cost,
      ...moves.map((by, i) => unit * (at[i] += by)),
    ]),
  );
}

/** A piece of a data file. Its resources go to the maps. @param {string[]} part @param {string} name */
async function piece([, file, src], name) {
  await (files[file] ??= new Promise((onload, onerror) =>
    document.head.append(el("script", { src, onload, onerror })),
  ));
  if (!Object.hasOwn(loaded[file], name)) return undefined;
  return (pieces[`${file} ${name}`] ??= unzipped(loaded[file][name]).then((found) => {
    keep(found.resources ?? {});
    for (const [film, frames] of Object.entries(found.films ?? {})) keep({ [film]: filmOf(frames) });
    return found;
  }));
}

/** The verdict and the checks on the selection, if it was judged ahead. @param {string[]} part @param {View} chosen @param {Origin} focus */
async function evidenceOn(part, { selection = [], origin }, focus) {
  const [picked, shown] = await Promise.all(
    [origin ?? focus, focus].map((one) => piece(part, `${one.piece}`)),
  );
  const [rows, labels] = [packRows(selection), picked?.sweep && (await piece(part, picked.sweep))];
  const [clump, label] = [picked, labels].map((one) => one?.evidence?.[rows]);
  const [verdict, pane] = (origin?.column ? label : (clump ?? label)) ?? [page.notJudged, ""];
  // The thumbnails show overlaps only for the sweep in which the selection was judged.
  return {
    verdict: picked?.sweep === shown.sweep ? verdict : verdict.replace("data-overlaps", "data-other"),
    pane,
  };
}

/** @param {View} chosen @returns {Promise<{fills: Record<string, string>, scenes?: Record<string, Scene>}>} */
async function partsFor(chosen) {
  const value = `${Object(chosen)[page.by] ?? page.parts[0][0]}`;
  const part = page.parts.find((/** @type {string[]} */ [own]) => own === value);
  const index = part && (await piece(part, "index"));
  const key = JSON.stringify(
    Object.entries(index?.defaults ?? {}).map(([name, usual]) => Object(chosen)[name] ?? usual),
  );
  const state = index?.states.find((/** @type {any[]} */ [values]) => JSON.stringify(values) === key);
  if (!state?.[1]) return { fills: state?.[2] ?? { "lesson-controls": page.notHeld } };
  const { texts, nearest, sides, needs } = await piece(part, state[1]);
  await Promise.all(needs.map((/** @type {string} */ name) => piece(part, name)));
  const text = texts[nearest[Math.min(chosen.point ?? 0, nearest.length - 1)] ?? 0];
  const side = sides.find((/** @type {View} */ { focus }) => focus === chosen.focus) ?? sides[0];
  const focus = side.scenes[`map-${side.focus}`]?.origin;
  const evidence =
    focus && chosen.selection
      ? await evidenceOn(part, chosen, focus)
      : { verdict: side.invitation, pane: "" };
  const scenes = Object.entries(side.scenes).map(([slot, scene], i) => [
    slot,
    { ...scene, annotations: text.annotations[i] },
  ]);
  return {
    fills: { ...index.fills, ...text.fills, ...side.fills, ...state[2], ...evidence },
    scenes: Object.fromEntries(scenes),
  };
}

async function show() {
  const [chosen, controls] = [view.get(), byId("lesson-controls")];
  controls.setAttribute("aria-busy", "true");
  const { fills, scenes } = await partsFor(chosen).catch(() => ({
    fills: { "lesson-controls": page.alone },
    scenes: undefined,
  }));
  if (chosen !== view.get()) return;
  const closes = page.closable && local.get().hideTakeaways && !byId("lesson-takeaway").firstChild;
  for (const [id, html] of Object.entries(fills)) if (byId(id)) showMarkup(byId(id), html);
  if (closes) byId("lesson-takeaway").firstChild?.removeAttribute("open");
  controls.removeAttribute("aria-busy");
  byId("lessons").classList.toggle("refused", !scenes);
  local.set({ scenes: scenes ?? {} });
}

function startLesson() {
  const writer = new HistoryWriter(history);
  function read() {
    const { view: linked, problem } = decode(location.hash);
    writer.forget();
    view.reset(linked, "none");
    if (problem) toast(problem);
  }
  for (const player of all(".lesson-player")) {
    new LinkedMap(player.previousSibling);
    new FilmPlayer(player, player.previousSibling.id);
  }
  view.changed.on(({ keys, step }) => {
    if (step !== "none")
      writer.write(location.href.split("#")[0] + encode(view.get()), keys, step === "replace");
    show();
  });
  addEventListener("popstate", read);
  read();
  show();
}

if (page.hiding)
  local.changed.on(() => showMarkup(byId("lesson-hide"), page.hiding[Number(local.get().hideTakeaways)]));
local.set({ hideTakeaways: recall("hide-takeaways", false) });
if (page.parts) startLesson();
