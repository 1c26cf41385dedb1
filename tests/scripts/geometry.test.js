import assert from "node:assert/strict";
import { test } from "node:test";
import { enclosed, fitted, nearest, Room } from "reseed/map/geometry.js";
import { flatten } from "reseed/map/solid.js";

const SQUARE = fitted([0, 0, 4, 0, 4, 4, 0, 4, 2, 2]);
const FRAME = { width: 200, height: 200, toX: (x) => 100 + 100 * x, toY: (y) => 100 - 100 * y };

test("a map is fitted with one scale on both axes", () => {
  const { x, y, scale, centre } = fitted([10, 1, 30, 6]);
  assert.deepEqual([[...x], [...y], scale, centre], [[-1, 1], [-0.25, 0.25], 10, [20, 3.5]]);
  assert.deepEqual(fitted([10, 1, 30, 6], 2, true).centre, [15, 3]);
  assert.deepEqual([...fitted([5, 5, 5, 5]).x], [0, 0]);
});

test("a lasso takes what it encloses, and not its whole box", () => {
  assert.deepEqual(
    enclosed(SQUARE, FRAME, [
      [-5, -5],
      [230, -5],
      [-5, 230],
    ]),
    [0, 2, 3, 4],
  );
});

test("the pointer is on the nearest point within reach", () => {
  assert.equal(nearest(SQUARE, FRAME, [104, 97], 9), 4);
  assert.equal(nearest(SQUARE, FRAME, [120, 100], 9), null);
});

test("labels neither collide nor leave the map", () => {
  const room = new Room(FRAME);
  const tries = [
    [10, 10, 50, 10],
    [40, 15, 50, 10],
    [70, 10, 20, 10, 20],
    [70, 10, 20, 10],
    [190, 50, 20, 10],
  ];
  assert.deepEqual(
    tries.map((box) => room.claim(...box)),
    [true, false, false, true, false],
  );
});

test("turning keeps distances, and stays in the unit ball", () => {
  const solid = fitted([0, 0, 0, 3, 1, 0, 0, 2, 5], 3);
  const [a, b] = [
    { turn: 0, tilt: 0 },
    { turn: 70, tilt: -35 },
  ].map((angles) => flatten(solid, angles));
  const gap = ({ x, y, depth }) => Math.hypot(x[1] - x[2], y[1] - y[2], depth[1] - depth[2]);
  assert.ok(Math.abs(gap(a) - gap(b)) < 1e-6 && Math.abs(a.x[1] - b.x[1]) > 0.1);
  assert.ok(b.x.every((x, i) => Math.hypot(x, b.y[i], b.depth[i]) < 1 + 1e-6));
});
