// The one client of the server's plain routes. Everything else goes through Dash's callbacks.
import { Signal, sleep } from "reseed/lib/change.js";

/** @type {Facts} A report has no server, and so no facts. */
export const facts = JSON.parse(document.getElementById("reseed-facts")?.textContent ?? "{}");

/** @type {Signal<string>} Why the server does not serve this page, and "" when it does again. */
export const away = new Signal();
let watching = false;

export class Refusal extends Error {
  /** @param {string} message @param {number} status 0 if the server did not answer. */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/**
 * With a body, a Blob is PUT and anything else is POSTed as JSON.
 * @param {string} path @param {unknown} [body] @param {RequestInit} [options]
 */
export async function request(path, body, options = {}) {
  const json = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const sent = body instanceof Blob ? { method: "PUT", body } : body ? json : {};
  const response = await fetch(`${facts.root}_reseed/${path}`, { ...sent, ...options }).catch(() => {
    if (!options.signal?.aborted) watchForServer();
    const cause = body instanceof Blob ? "The upload broke off: is the file still there? " : "";
    throw new Refusal(`${cause}The Reseed server is not answering. Is it still running?`, 0);
  });
  if (response.ok) return response;
  if (response.status === 403) watchForServer();
  const { error } = await response.json().catch(() => ({}));
  throw new Refusal(
    error ?? `The server, or a proxy before it, failed (${response.status}).`,
    response.status,
  );
}

/** JSON as it is, and bytes as floats. @param {Parameters<typeof request>} question @returns {Promise<any>} */
export async function ask(...question) {
  const response = await request(...question);
  const isJson = response.headers.get("Content-Type")?.startsWith("application/json");
  return isJson ? response.json() : new Float32Array(await response.arrayBuffer());
}

/** Why the server does not serve this page, or "". One that was restarted may want a new token. */
async function trouble() {
  /** @type {RequestInit} */
  const options = { cache: "no-store", headers: { Accept: "application/json" } };
  const response = await fetch(`${facts.root}assets/icon.svg`, options).catch(() => null);
  if (!response || response.status >= 500)
    return "The Reseed server is not answering. This page goes on when it is back.";
  const { error } = response.status === 403 ? await response.json().catch(() => ({})) : { error: "" };
  return error ? `${error} Then reload this page.` : "";
}

/** After a failure: whether the server is away. If so, `away` says why, and when it is back. */
export async function watchForServer() {
  let sentence = watching ? "" : await trouble();
  if (watching || !sentence) return watching;
  watching = true;
  for (let [said, pause] = ["", 125]; sentence; sentence = await trouble()) {
    if (sentence !== said) away.emit((said = sentence));
    await sleep((pause = Math.min(2000, 2 * pause)));
  }
  watching = false;
  away.emit("");
  return true;
}
