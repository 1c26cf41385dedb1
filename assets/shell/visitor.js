// The secret by which a class's server knows whose names and files are whose.
import { facts } from "reseed/lib/client.js";
import { recall, remember } from "reseed/lib/storage.js";
import { randomName } from "reseed/lib/text.js";
import { local } from "reseed/state/view.js";

const COOKIE = "reseed-visitor";
const LASTS = 400 * 86_400; // seconds; the most that browsers allow

/** Storage belongs to one port, and a cookie to all the ports of a host, so both are used. @param {string} visitor */
export function become(visitor) {
  const secure = location.protocol === "https:" ? "; secure" : "";
  if (facts.token)
    document.cookie = `${COOKIE}=${visitor}; path=${facts.root}; max-age=${LASTS}; samesite=strict${secure}`;
  local.set({ visitor: remember("visitor", visitor) });
}

export function knownVisitor() {
  const inCookie = facts.token && new RegExp(`(?:^|; )${COOKIE}=([\\w-]+)`).exec(document.cookie)?.[1];
  return recall("visitor") ?? (inCookie || randomName());
}

// Another tab was given a code.
addEventListener("storage", ({ key }) => key === COOKIE && local.set({ visitor: knownVisitor() }));
