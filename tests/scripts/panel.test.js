// The order of a panel's questions and answers, with a page of a few stand-ins and a clock that the test turns.
import assert from "node:assert/strict";
import { beforeEach, mock, test } from "node:test";

/** An element whose content is one piece of text. */
class Element {
  childNodes = [];
  attributes = new Set();
  inClosedDialog = false;
  setAttribute = (name) => this.attributes.add(name);
  removeAttribute = (name) => this.attributes.delete(name);
  closest = () => this.inClosedDialog;
  querySelector = () => null;
  appendChild = (node) => this.childNodes.push({ ...node, remove: () => this.childNodes.pop() });
}
let element;
const template = {
  set innerHTML(data) {
    this.content = { childNodes: data ? [{ data }] : [] };
  },
};
mock.timers.enable({ apis: ["setTimeout"] });
Object.assign(globalThis, {
  Element,
  location: { pathname: "/" },
  requestAnimationFrame: (act) => setTimeout(act, 1),
  document: {
    createElement: () => template,
    getElementById: (id) => (id === "list" ? element : null),
    addEventListener() {},
  },
});
const { courier, failed, Panel } = await import("reseed/shell/panel.js");
const { local, refresh, view } = await import("reseed/state/view.js");

let panel, asked;
const isBusy = () => element.attributes.has("aria-busy");
const shown = () => element.childNodes[0]?.data ?? "";

async function pass(milliseconds = 5) {
  for (let i = 0; i < milliseconds; i++) {
    await null;
    mock.timers.tick(1);
  }
}

/** The server's answer shows the view that it was asked about. */
async function answer(question = asked.at(-1), effects = {}) {
  panel.update({
    answer: { serial: question.serial, fills: { list: JSON.stringify(question.view) }, effects },
  });
  await pass();
}

async function choose(patch) {
  view.set(patch);
  await pass();
}

beforeEach(async () => {
  view.reset({});
  local.set({ progress: null, problem: null });
  [element, asked] = [Object.assign(new Element(), { id: "list" }), []];
  const keys = ["data", "seed", "groups", "progress"];
  panel = new Panel(element, { keys, alone: true, setProps: (props) => asked.push(props.asked) });
  await pass();
  await answer();
});

test("a panel asks only when one of its keys changes, and is busy from that moment", async () => {
  await choose({ color: "cluster" });
  assert.deepEqual([asked.length, isBusy()], [1, false]);
  view.set({ seed: 1 });
  assert.ok(isBusy());
  await pass();
  await answer();
  assert.deepEqual([asked.length, shown(), isBusy()], [2, '{"seed":1}', false]);
});

test("changes during a question become one more, and the old answer has no effect", async () => {
  for (const seed of [1, 2, 3]) await choose({ seed });
  assert.equal(asked.length, 2);
  await answer(asked[1], { local: { problem: "old" } });
  assert.deepEqual([shown(), isBusy(), local.get().problem], ["{}", true, null]);
  await answer(asked[2], { local: { problem: "new" } });
  assert.deepEqual([asked.length, shown(), local.get().problem], [3, '{"seed":3}', "new"]);
});

test("other rows empty the panel and are asked about at once, and a late answer is ignored", async () => {
  await choose({ seed: 1 });
  await choose({ data: "noise" });
  assert.deepEqual([asked.length, shown()], [3, ""]);
  await answer(asked[2]);
  await answer(asked[1]);
  assert.deepEqual([JSON.parse(shown()), isBusy()], [{ seed: 1, data: "noise" }, false]);
});

test("progress brings a new answer, but does not make the shown one stale", async () => {
  local.set({ progress: "3 of 25" });
  await pass();
  assert.deepEqual([asked.length, isBusy()], [2, false]);
  local.set({ progress: "25 of 25" });
  await answer();
  assert.deepEqual([asked.length, asked[2].local.progress], [3, "25 of 25"]);
});

test("a poll says that it is one, and a change takes its place", async () => {
  await choose({ seed: 1 });
  await answer(undefined, { again: 50 });
  await pass(50);
  await answer(undefined, { again: 50 });
  await choose({ seed: 2 });
  await answer();
  await pass(100);
  assert.deepEqual(
    asked.slice(1).map(({ polling }) => polling),
    [false, true, false],
  );
});

test("a refresh during a question is not lost", async () => {
  await choose({ seed: 1 });
  refresh.emit();
  await pass();
  await answer();
  assert.equal(asked.length, 3);
});

test("a failed question is not repeated until a refresh", async () => {
  await choose({ seed: 1 });
  panel.fail();
  await pass(100);
  assert.deepEqual([asked.length, isBusy()], [2, true]);
  refresh.emit();
  await pass();
  await answer();
  assert.deepEqual([shown(), isBusy()], ['{"seed":1}', false]);
});

test("a change made while a question was failing is still asked about", async () => {
  await choose({ seed: 1 });
  await choose({ seed: 2 });
  panel.fail();
  await pass();
  assert.deepEqual(asked.at(-1).view, { seed: 2 });
});

test("a closed dialog's panel is empty and silent, and asks when it opens", async () => {
  element.inClosedDialog = true;
  await choose({ seed: 1 });
  assert.deepEqual([asked.length, shown()], [1, ""]);
  element.inClosedDialog = false;
  await choose({ seed: null });
  await answer();
  assert.deepEqual([asked.length, shown()], [2, "{}"]);
});

test("after any order of changes and answers, a panel that is not busy shows the view", async () => {
  let [state, answered] = [1, 1];
  const random = (count) => (state = (state * 48271) % 2147483647) % count;
  const late = [];
  const check = () => {
    const { data, seed, groups } = view.get();
    assert.deepEqual(JSON.parse(shown()), JSON.parse(JSON.stringify({ data, seed, groups })));
  };
  for (let step = 0; step < 3000; step++) {
    late.push(...asked.slice(answered));
    answered = asked.length;
    const kind = random(8);
    if (kind < 3) view.set({ [["data", "seed", "groups"][kind]]: random(2) || null });
    else if (kind === 3) local.set({ progress: step });
    else if (kind < 6) await pass(random(4));
    else if (late.length) await answer(...late.splice(random(late.length), 1));
    if (!isBusy()) check();
  }
  for (let turn = 0; turn < 3; turn++) await pass().then(() => answer());
  assert.ok(!isBusy());
  check();
});

/** Two more panels, of which the second asks alone while a row is open. Returns what the courier sends. */
async function withCourier(alone = []) {
  const sent = [];
  courier.props = { setProps: ({ asked }) => sent.push(asked) };
  const elements = ["quick", "card"].map((id) => Object.assign(new Element(), { id }));
  new Panel(elements[0], { keys: ["seed"], alone: false });
  new Panel(elements[1], { keys: ["row"], alone: ["row"], setProps: ({ asked }) => alone.push(asked) });
  await pass();
  const reply = async (questions) => {
    const answers = Object.entries(questions).map(([id, { serial }]) => [
      id,
      { serial, fills: {}, effects: {} },
    ]);
    courier.update({ answers: Object.fromEntries(answers) });
    await pass();
  };
  return { sent, reply, busy: () => elements.map((one) => one.attributes.has("aria-busy")) };
}

test("quick panels ask together, and one goes alone while it has slow work", async () => {
  const alone = [];
  const { sent, reply, busy } = await withCourier(alone);
  await reply(sent[0]);
  assert.deepEqual(busy(), [false, false]);
  await choose({ seed: 1, row: 0 });
  await reply(sent[1]);
  assert.deepEqual(sent.map(Object.keys), [["quick", "card"], ["quick"]]);
  assert.deepEqual([alone.map(({ view }) => view), busy()], [[{ row: 0 }], [false, true]]);
});

test("a request that takes the place of another carries its questions too, until it fails", async () => {
  const { sent, reply, busy } = await withCourier();
  await reply(sent[0]);
  await choose({ seed: 1 });
  refresh.emit();
  await pass();
  assert.deepEqual(sent[2].quick, sent[1].quick);
  assert.ok(sent[2].card);
  failed("courier");
  refresh.emit();
  await pass();
  await reply(sent.at(-1));
  assert.deepEqual([busy(), courier.unanswered], [[false, false], {}]);
});
