// Saves the files that the Export dialog offers.
import { sleep } from "reseed/lib/change.js";
import { Refusal, request } from "reseed/lib/client.js";
import { all, el } from "reseed/lib/dom.js";
import { sentenceOf } from "reseed/lib/text.js";
import { sayIn } from "reseed/shell/dialogs.js";
import { question } from "reseed/shell/panel.js";
import { handle } from "reseed/state/effects.js";
import { refresh } from "reseed/state/view.js";

/** @param {string} text */
const say = (text, failed = false) => sayIn(all("dialog[open]")[0]?.id ?? "export", text, failed);

/** What the user has added to the report. @param {string} name */
const ticks = (name) => all(`#export [name=${name}]:checked`).map((box) => box.value);

/** @type {Set<string>} So that a double click gives one file. */
const underWay = new Set();

/** A busy server is asked again until it has a turn. @param {string} file @param {object} asked */
async function made(file, asked) {
  for (;;) {
    try {
      return await request(`export/${file}`, asked);
    } catch (error) {
      if (!(error instanceof Refusal) || error.status !== 503) throw error;
      say(error.message);
      await sleep(1000);
    }
  }
}

handle({
  async download(file, button) {
    const ticked = { notes: ticks("notes").length > 0, columns: ticks("columns") };
    const asked = { ...question(["*", "exporting", "exportedBy"]), ticked };
    const key = JSON.stringify([file, asked]);
    if (underWay.has(key)) return;
    underWay.add(key);
    button?.classList.add("working");
    say(`Making the ${file.split(".")[0]} file…`);
    try {
      const response = await made(file, asked);
      const [, download] =
        /filename="?([\w.-]+)/.exec(response.headers.get("Content-Disposition") ?? "") ?? [];
      const href = URL.createObjectURL(await response.blob());
      el("a", { href, download }).click();
      setTimeout(URL.revokeObjectURL, 60_000, href);
      say(`Downloaded ${download}. ${decodeURIComponent(response.headers.get("X-Reseed-Note") ?? "")}`);
    } catch (error) {
      say(sentenceOf(error), true);
      refresh.emit(); // which brings back a sweep that the server has forgotten
    }
    underWay.delete(key);
    button?.classList.remove("working");
  },
});
