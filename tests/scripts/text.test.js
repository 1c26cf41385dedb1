import assert from "node:assert/strict";
import { test } from "node:test";
import { fixed } from "reseed/lib/text.js";

test("zero has no sign", () => assert.equal(fixed(-0.001, 2), "0.00"));
