// Reads the package's files, from the disk in Node and over the network in a browser.

/** @param {URL} url @returns {Uint8Array<ArrayBuffer>} */
const fromDisk = (url) => /** @type {any} */ (globalThis).process.getBuiltinModule("node:fs").readFileSync(url);

/** @param {URL} url @returns {Promise<Uint8Array<ArrayBuffer>>} */
export async function read(url) {
  if (url.protocol === "file:") return fromDisk(url);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot fetch ${url}: status ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

/** Reads without yielding, for a call that cannot wait. @param {URL} url @returns {Uint8Array} */
export function readNow(url) {
  if (url.protocol === "file:") return fromDisk(url);
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.overrideMimeType("text/plain; charset=x-user-defined"); // such a request gives only text: a character for each byte
  request.send();
  if (request.status !== 200) throw new Error(`cannot fetch ${url}: status ${request.status}`);
  return Uint8Array.from(request.responseText, (character) => character.charCodeAt(0));
}
