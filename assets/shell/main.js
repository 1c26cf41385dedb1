// The live pages start here, before Dash does. A report starts in `pages/report/report.js`.
import { afterPaint, batched, same } from "reseed/lib/change.js";
import { away, facts, request, watchForServer } from "reseed/lib/client.js";
import { byId } from "reseed/lib/dom.js";
import { recall } from "reseed/lib/storage.js";
import { randomName } from "reseed/lib/text.js";
import "reseed/pages/compare/maps.js";
import "reseed/pages/compare/neighbors.js";
import "reseed/pages/compare/second.js";
import "reseed/pages/explore/head-start.js";
import { carried, followAddress } from "reseed/shell/address.js";
import * as components from "reseed/shell/components.js";
import { changed } from "reseed/shell/controls.js";
import { toast } from "reseed/shell/dialogs.js";
import "reseed/shell/download.js";
import "reseed/shell/drops.js";
import { followFrame } from "reseed/shell/frame.js";
import { showHeader } from "reseed/shell/header.js";
import "reseed/shell/names.js";
import "reseed/shell/open.js";
import { failed } from "reseed/shell/panel.js";
import { become, knownVisitor } from "reseed/shell/visitor.js";
import { IDENTITY, ROWS } from "reseed/state/contract.js";
import { apply, tellColors } from "reseed/state/effects.js";
import { only } from "reseed/state/link.js";
import { local, packedView, refresh, view } from "reseed/state/view.js";
import "reseed/stage/breakdown.js";
import "reseed/stage/selecting.js";

window.reseed = { ...components, apply, changed };
document.documentElement.classList.toggle("no-uploads", !facts.uploads);
become(knownVisitor());
local.set({ tabName: randomName(), hideTakeaways: recall("hide-takeaways", false) });
tellColors();
followAddress();
followFrame();

// Maps of other rows go at once, so that nothing can be selected in them.
let rows = only(carried(), ROWS);
view.changed.on(() => {
  if (!same(rows, (rows = only(carried(), ROWS)))) local.set({ scenes: {}, problem: null, paused: null });
});

function mirror() {
  showHeader();
  dash_clientside.set_props("view", { data: packedView(view.get()) });
}

/** @typedef {{id: string, property: string, value?: any}} Input */
/** @type {Input | undefined} The last button or Enter, until the server answers it. */
let unanswered;

/** Unless its dialog was closed meanwhile. @param {Input} pressed */
function pressAgain({ id, property, value }) {
  if (byId(id)?.checkVisibility()) dash_clientside.set_props(id, { [property]: value + 1 });
}

away.on((sentence) => {
  document.documentElement.classList.toggle("away", Boolean(sentence));
  byId("away")?.replaceChildren(sentence);
  if (sentence) return;
  refresh.emit();
  if (unanswered) pressAgain(unanswered);
  unanswered = undefined;
});
addEventListener(
  "pagehide",
  () =>
    byId("progress") && request("cancel", only(local.get(), IDENTITY), { keepalive: true }).catch(() => {}),
);
addEventListener("pageshow", ({ persisted }) => persisted && refresh.emit());

let started = false;

/** For Dash's renderer. */
export const hooks = {
  /** A failure does not say what was sent. @param {{inputs: Input[], changedPropIds: string[]}} sent */
  request_pre({ inputs, changedPropIds }) {
    const presses = changedPropIds.filter((name) => /\.n_(clicks|submit)$/.test(name));
    unanswered = inputs.find(({ id, property }) => presses.includes(`${id}.${property}`)) ?? unanswered;
  },

  /** @param {{inputs: Input[]}} callback @param {{error?: unknown}} result */
  async callback_resolved({ inputs }, { error }) {
    if (!started) {
      started = true;
      view.changed.on(batched(mirror, afterPaint));
      setTimeout(mirror);
    }
    if (error) failed(inputs[0].id);
    if (error && (await watchForServer())) return;
    if (inputs.some(({ id, property }) => id === unanswered?.id && property === unanswered.property))
      unanswered = undefined;
    if (error) toast("The server failed on that. Its log has the details.");
  },
};
