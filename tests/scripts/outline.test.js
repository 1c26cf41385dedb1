import assert from "node:assert/strict";
import { test } from "node:test";
import { enclosed } from "reseed/map/geometry.js";
import { outlineOf } from "reseed/map/outline.js";

const AS_IT_IS = { toX: (x) => x, toY: (y) => y };
const mapOf = (spots) => ({ x: spots.map(([x]) => x), y: spots.map(([, y]) => y) });
const arc = (count, turn) =>
  Array.from({ length: count }, (_, i) => {
    const [angle, radius] = [(turn * i) / count, 0.5 + 0.02 * (i % 4)];
    return [radius * Math.cos(angle), radius * Math.sin(angle)];
  });

test("an outline follows a bend, and leaves out a stray", () => {
  const map = mapOf([...arc(200, Math.PI), [-0.9, -0.9], [0, 0.1]]);
  const loops = outlineOf(map, [...Array(201).keys()]);
  assert.equal(loops.length, 1);
  assert.deepEqual(enclosed(map, AS_IT_IS, loops[0]), [...Array(200).keys()]);
});

test("a group in two pieces has two loops, and a ring has one", () => {
  const half = arc(60, 0.5);
  assert.equal(
    outlineOf(mapOf([...half, ...half.map(([x, y]) => [-x, y])]), [...Array(120).keys()]).length,
    2,
  );
  assert.equal(outlineOf(mapOf(arc(400, 2 * Math.PI)), [...Array(400).keys()]).length, 1);
});

test("one point, or many in one place, have a small loop", () => {
  const map = mapOf([
    [0.3, 0.3],
    [0.3, 0.3],
    [0.3, 0.3],
    [0.4, 0.3],
  ]);
  for (const points of [[0], [0, 1, 2]])
    assert.deepEqual(enclosed(map, AS_IT_IS, outlineOf(map, points)[0]), [0, 1, 2]);
});
