// Words and numbers for people.

/** @param {string} text @param {number} most */
export const shorten = (text, most) =>
  text.length > most ? `${[...text].slice(0, most - 1).join("")}…` : text;

/** @param {number} number */
export const count = (number) => number.toLocaleString("en");

/** @param {number} number @param {string} noun */
export const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

/** @param {unknown} error */
export const sentenceOf = (error) => (error instanceof Error ? error.message : `${error}`);

export const randomName = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

/**
 * A file's text: UTF-16 if it is marked so, otherwise UTF-8, or failing that Windows-1252.
 * @param {Uint8Array} bytes
 */
export function decodeText(bytes) {
  const marked = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()];
  let [text, guessed] = ["", false];
  try {
    text = new TextDecoder(marked ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    [text, guessed] = [new TextDecoder("windows-1252").decode(bytes), true];
  }
  if (/[\0-\x08]/.test(text))
    throw new Error("This is not plain text: save it as UTF-8, one sentence a line.");
  if (!text.trim()) throw new Error("The file is empty.");
  return { text: text.replace(/\r\n?/g, "\n"), guessed };
}

/** Never as "-0.00". @param {number} value @param {number} digits */
export const fixed = (value, digits) => (+value.toFixed(digits)).toFixed(digits);
