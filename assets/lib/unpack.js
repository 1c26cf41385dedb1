// What Python packed into a report or a site.

/** @param {string} text Base64. */
export const bytesOf = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0)).buffer;

/** @param {string} text JSON, compressed by gzip, as base64. @returns {Promise<any>} */
export const unzipped = (text) =>
  new Response(new Blob([bytesOf(text)]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
