// Sends a change of names to the server, and has every tab of this browser show it.
import { same } from "reseed/lib/change.js";
import { ask } from "reseed/lib/client.js";
import { byId, onAny } from "reseed/lib/dom.js";
import { sentenceOf } from "reseed/lib/text.js";
import { sayIn, toast } from "reseed/shell/dialogs.js";
import { question } from "reseed/shell/panel.js";
import { become } from "reseed/shell/visitor.js";
import { handle } from "reseed/state/effects.js";
import { refresh } from "reseed/state/view.js";

const tabs = new BroadcastChannel("reseed-names");
/** @type {{key: string, asked: Patch}[]} The changes that are not yet saved. The first is under way. */
const queue = [];

/** Changes are sent one at a time, in the order that they were made. @param {Patch} change As `web/server/name_routes.py` reads it. */
async function save(change) {
  const asked = { ...question(["*"]), change };
  const key = JSON.stringify(asked);
  if (queue.some((other) => other.key === key)) return; // a double click
  if (queue.push({ key, asked }) > 1) return;
  for (; queue.length; queue.shift()) {
    try {
      const answer = await ask("names", queue[0].asked);
      follow(queue[0].asked, answer);
      sayIn(byId("review")?.open ? "review" : "names", answer.said);
      tabs.postMessage("");
    } catch (error) {
      sayIn(byId("review")?.open ? "review" : "names", sentenceOf(error), true);
      if (queue.length > 1) toast(sentenceOf(error)); // the next answer takes the line of status
    }
    refresh.emit();
  }
}

/** Tell what came after a saved change about it, or the server would take it for another tab's. @param {Patch} saved @param {Patch} answer */
function follow({ view, change }, { before, revision, shown, visitor }) {
  if (visitor) become(visitor);
  for (const { asked } of queue.slice(1)) {
    if (asked.change.revision === before) asked.change.revision = revision;
    if (shown && asked.change.given && asked.view.selection === view.selection) asked.change.shown = shown;
  }
  const form = /** @type {any} */ (document.querySelector("form.naming"));
  if (!shown || !form || question(["*"]).view.selection !== view.selection) return;
  form.dataset.shown = JSON.stringify(shown);
  if (same(change.given, typedIn(form))) byId("names").close(); // unless the user has gone on typing
}

/** @param {HTMLFormElement} form */
const typedIn = (form) => Object.fromEntries(new FormData(form));

handle({ names: save });
addEventListener("beforeunload", (event) => queue.length && event.preventDefault());

onAny("submit", "form.naming", (form, event) => {
  event.preventDefault();
  save({ given: typedIn(form), shown: JSON.parse(form.dataset.shown) });
});

onAny("submit", "form.own-code", (form, event) => {
  event.preventDefault();
  save(typedIn(form));
});

// An open form keeps what it showed, by which the server knows that saving it would overwrite something.
tabs.onmessage = () => byId("names")?.open || refresh.emit();

/** @param {any} event */
function closed({ target }) {
  if (target.id !== "names") return;
  byId("names-status").textContent = "";
  refresh.emit();
}
document.addEventListener("close", closed, true);
