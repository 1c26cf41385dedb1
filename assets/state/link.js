// A view as the end of a link, and the part of a view that goes to another page.
import { shorten } from "reseed/lib/text.js";
import { LINK_VERSION, ROWS, TEXT } from "reseed/state/contract.js";
import { renamed } from "reseed/state/old-links.js";
import { packRows, unpackRows } from "reseed/state/rows.js";

/** @param {Patch} view @param {string[]} keys @returns {Patch} */
export const only = (view, keys) =>
  Object.fromEntries(Object.entries(view).filter(([key]) => keys.includes(key)));

/** @param {View} view What other pages get. A selection among the noise twin's points stays behind. */
export const shared = (view) =>
  only(view, [...ROWS, "groups", ...(view.origin?.twin ? [] : ["selection", "origin"])]);

/** @param {View} view */
export function encode(view) {
  const pairs = Object.entries(view).map(([key, value]) => [
    key,
    key === "selection" ? packRows(value) : TEXT.includes(key) ? `${value}` : JSON.stringify(value),
  ]);
  return pairs.length ? `#${new URLSearchParams([["v", `${LINK_VERSION}`], ...pairs])}` : "";
}

/**
 * A part that cannot be read is left out, and `problem` says so. An `old` link counts rows as version 1 did.
 * @param {string} hash @param {string} path The page's, without the server's prefix.
 * @returns {{view: View, problem?: string, old?: boolean}}
 */
export function decode(hash, path = "") {
  const [view, parts] = [/** @type {Patch} */ ({}), new URLSearchParams(hash.slice(1))];
  if (!parts.has("v")) return { view };
  let problem = Number(parts.get("v")) > LINK_VERSION ? "This link was made by a newer Reseed." : undefined;
  const old = parts.get("v") === "1";
  parts.delete("v");
  for (const [key, text] of parts) {
    try {
      view[key] = key === "selection" ? unpackRows(text) : TEXT.includes(key) ? text : JSON.parse(text);
    } catch {
      problem ??= `This link is damaged: its “${shorten(key, 20)}” was left out.`;
    }
  }
  return { view: tidy(renamed(view, path)), problem, old };
}

/** Without empty keys, and with no origin unless there is a selection. @param {Patch} view @returns {View} */
export function tidy(view) {
  const selected = Array.isArray(view.selection) && view.selection.length > 0;
  const dropped = selected ? [] : ["selection", "origin"];
  return Object.fromEntries(
    Object.entries(view).filter(([key, value]) => (value ?? null) !== null && !dropped.includes(key)),
  );
}
