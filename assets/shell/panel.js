// The browser's half of a panel: it asks its Dash callback whenever its keys change, one question at a time.
import { afterPaint, batched } from "reseed/lib/change.js";
import { byId } from "reseed/lib/dom.js";
import { showMarkup } from "reseed/lib/markup.js";
import { IDENTITY, ROWS } from "reseed/state/contract.js";
import { apply } from "reseed/state/effects.js";
import { only } from "reseed/state/link.js";
import { local, packedView, refresh, view } from "reseed/state/view.js";
import { redraw } from "reseed/stage/scenes.js";

/** @typedef {{serial: number, fills: Record<string, string>, effects: Effects}} Answer */

/** @type {Map<string, Panel>} */
const panels = new Map();

/** @typedef {(props: object) => void} SetProps */

/** Sends the questions of quick panels in one callback. */
export const courier = {
  /** @type {{setProps: SetProps} | undefined} */
  props: undefined,
  /** @type {Record<string, {serial: number}>} Dash forgets a request when the next goes, so each has them all. */
  unanswered: {},
  send: batched(() => courier.props?.setProps({ asked: { ...courier.unanswered } }), queueMicrotask),
  /** @param {{answers?: Record<string, Answer>}} props */
  update({ answers = {} }) {
    for (const [id, answer] of Object.entries(answers)) panels.get(id)?.update({ answer });
  },
};

/** The callback of a panel, or of the courier, failed. @param {string} id */
export function failed(id) {
  for (const one of id === "courier" ? Object.keys(courier.unanswered) : [id]) panels.get(one)?.fail();
}

/** All that a callback with these keys is told. "*" is the whole view, and "-key" takes one out. @param {string[]} keys */
export function question(keys) {
  const whole = packedView(view.get());
  const wanted = Object.keys(whole).filter(
    (key) => (keys.includes("*") || keys.includes(key)) && !keys.includes(`-${key}`),
  );
  return {
    path: location.pathname,
    view: only(whole, wanted),
    local: only(local.get(), [...keys, ...IDENTITY]),
  };
}

const changed = batched(() => panels.forEach((panel) => panel.check()), afterPaint);
view.changed.on(() => {
  for (const panel of panels.values()) panel.markStale();
  changed();
});
local.changed.on(changed);
refresh.on(() => {
  for (const panel of panels.values()) panel.due = true;
  changed();
});

export class Panel {
  /** Whether to ask even if nothing has changed. */
  due = true;
  #serial = 0;
  #waiting = false;
  #asked = { choices: "", progress: "", rows: "" };
  #answered = "";
  #timer = 0;
  /** @type {string[]} The elements that its last answer filled. */
  #filled = [];

  /** @param {HTMLElement} element @param {{keys: string[], alone: boolean | string[], setProps: SetProps}} props */
  constructor(element, props) {
    this.element = element;
    this.props = props;
    panels.set(element.id, this);
    element.setAttribute("aria-busy", "true");
    changed();
  }

  /** The question, and its parts as text. Progress alone does not make what is shown wrong. */
  #now() {
    const asked = question(this.props.keys);
    const { progress, ...rest } = asked.local;
    const [choices, rows] = [[asked.view, rest], only(asked.view, ROWS)].map((part) => JSON.stringify(part));
    return { asked, choices, rows, progress: `${progress}` };
  }

  markStale(choices = this.#now().choices) {
    if (choices === this.#answered) this.element.removeAttribute("aria-busy");
    else this.element.setAttribute("aria-busy", "true");
  }

  check(polling = false) {
    if (this.element.closest("dialog:not([open])")) return this.#clear();
    const { asked, ...now } = this.#now();
    const moved = now.choices !== this.#asked.choices;
    const otherRows = now.rows !== this.#asked.rows;
    this.markStale(now.choices);
    if (!(moved || polling || this.due || now.progress !== this.#asked.progress)) return;
    if (this.#waiting && !otherRows) return; // an answer on other rows is not worth waiting for
    if (otherRows) this.#clear(); // or a click could select rows of the last data in this
    clearTimeout(this.#timer);
    this.#ask({ ...asked, serial: ++this.#serial, polling: polling && !moved && !this.due });
    [this.#asked, this.#waiting, this.due] = [now, true, false];
  }

  /** @param {ReturnType<typeof question> & {serial: number, polling: boolean}} asked */
  #ask(asked) {
    const [{ alone, setProps }, given] = [this.props, { ...asked.view, ...asked.local }];
    delete courier.unanswered[this.element.id];
    if (Array.isArray(alone) ? alone.some((key) => given[key] || given[key] === 0) : alone)
      return setProps({ asked });
    courier.unanswered[this.element.id] = asked;
    courier.send();
  }

  #stopWaiting() {
    this.#waiting = false;
    delete courier.unanswered[this.element.id];
  }

  /** An answer to a view that has changed since is dropped. @param {{answer?: Answer}} props */
  update({ answer }) {
    if (!this.#waiting || answer?.serial !== this.#serial) return;
    this.#stopWaiting();
    if (this.#now().choices === this.#asked.choices) {
      const { again, ...effects } = answer.effects;
      this.#answered = this.#asked.choices;
      this.#filled = Object.keys(answer.fills).filter(byId);
      for (const id of this.#filled) showMarkup(byId(id), answer.fills[id]);
      this.markStale(this.#answered);
      if (again) this.#timer = setTimeout(() => this.check(true), again);
      queueMicrotask(() => apply(effects)); // React is drawing, and Dash must not be told more until it has
      redraw();
    } else this.due = true;
    setTimeout(() => this.check());
  }

  /** The callback failed. It is asked again on a change or refresh, which may have come meanwhile. */
  fail() {
    this.#stopWaiting();
    changed();
  }

  #clear() {
    for (const id of this.#filled.splice(0)) showMarkup(byId(id), "");
    [this.#answered, this.due] = ["", true];
  }
}
