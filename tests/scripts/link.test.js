import assert from "node:assert/strict";
import { test } from "node:test";
import { decode, encode, shared } from "reseed/state/link.js";
import { packRows, unpackRows } from "reseed/state/rows.js";
import { view } from "reseed/state/view.js";

const ORIGIN = { method: "tsne", perplexity: 3, seed: 0 };

test("rows are packed as in the links that were given out", () => {
  assert.equal(packRows([1, 3, 203]), "AQLIAQ");
  for (const rows of [[], [0], [0, 127, 255, 16_639, 199_999]])
    assert.deepEqual(unpackRows(packRows(rows)), rows);
});

test("a view survives its link", () => {
  const chosen = {
    data: "007",
    color: "column:a & b=é#",
    seeds: [3, 7],
    word: "1",
    selection: [2, 9],
    origin: ORIGIN,
  };
  assert.deepEqual(decode(encode(chosen)), { view: chosen, problem: undefined, old: false });
  assert.equal(encode({}), "");
});

test("a damaged part is left out and named, and a newer link is said to be one", () => {
  const { view: read, problem } = decode("#v=1&seeds=[1,&seed=2&selection=%%%");
  assert.deepEqual(read, { seed: 2 });
  assert.match(problem, /“seeds” was left out/);
  assert.match(decode("#v=3").problem, /newer/);
});

test("other pages get the rows and the selection with its map, and none of this page's keys", () => {
  const common = { data: "digits", map: "X_umap", selection: [1], origin: ORIGIN };
  assert.deepEqual(shared({ ...common, perplexity: 5, maps: [{}], tab: "labels" }), common);
  assert.deepEqual(shared({ data: "digits", selection: [1], origin: { twin: true } }), { data: "digits" });
});

test("an early link to a lesson has its keys renamed", () => {
  assert.deepEqual(decode("#v=1&map=1&picked=[5,2]&seed=3", "lessons/perplexity").view, {
    focus: 1,
    selection: [2, 5],
    seed: 3,
  });
  assert.deepEqual(decode("#v=1&map=X_umap", "lessons").view, { map: "X_umap" });
});

test("an early link to Compare says where its selection was picked", () => {
  const origin = (rest) => decode(`#v=1&selection=AQ&${rest}`, "compare").view.origin;
  assert.deepEqual(origin("picked=1"), { method: "tsne", perplexity: 5 });
  assert.deepEqual(origin('picked=1&maps=[{},{"method":"umap"}]&origin={"perplexity":10,"seed":2}'), {
    method: "umap",
    perplexity: 10,
    seed: 2,
  });
  assert.deepEqual(origin('picked="50/1"'), { method: "tsne", perplexity: 50, seed: 1 });
  assert.deepEqual(origin('picked="labels"'), { method: "pca" });
  assert.deepEqual(origin("twin=true&clump=[4]"), { method: "tsne", twin: true });
});

test("a selection keeps its origin while the map changes, and never passes it on", () => {
  view.reset({ selection: [1], origin: ORIGIN });
  view.set({ perplexity: 50, method: "umap" });
  assert.deepEqual(view.get().origin, ORIGIN);
  view.set({ selection: [2] });
  assert.equal(view.get().origin, undefined);
  view.set({ selection: [], origin: ORIGIN });
  assert.deepEqual(view.get(), { perplexity: 50, method: "umap" });
});
