// Requests to `ventral web`, which passes them on to the server.

import { secret } from "./secret.js";

/** This page lacks the secret of the `ventral web` that is running. */
export class Locked extends Error {}

/** The server, or `ventral web` itself, cannot be reached. */
export class Unavailable extends Error {}

/** @typedef {{body?: Blob, signal?: AbortSignal}} Extras */

/**
 * @param {string} route
 * @param {Record<string, string>} query
 * @param {Extras} extras
 */
async function post(route, query, extras) {
  const url = `api/${route}?${new URLSearchParams(query)}`;
  const request = { method: "POST", headers: { Authorization: `Bearer ${secret()}` }, body: "" };
  const response = await fetch(url, { ...request, ...extras }).catch((error) => {
    throw extras.signal?.aborted ? error : new Unavailable("ventral web is not running");
  });
  if (response.status === 401) throw new Locked("open the address that ventral web printed");
  if (response.status === 413) throw new Error("The file is larger than 256 MiB.");
  return response;
}

/** @param {any} message */
function checked(message) {
  if (typeof message.error !== "string") return message;
  throw message.unavailable ? new Unavailable(message.error) : new Error(message.error);
}

/**
 * @param {string} route
 * @param {Record<string, string>} query
 * @param {Extras} extras
 * @returns {Promise<any>}
 */
export async function call(route, query = {}, extras = {}) {
  return checked(await (await post(route, query, extras)).json());
}

/**
 * The messages of a reply that goes on, in batches of those that arrived together. A heartbeat
 * is an empty batch.
 * @param {string} route
 * @param {Record<string, string>} query
 * @param {Extras} extras
 * @returns {AsyncGenerator<any[]>}
 */
export async function* follow(route, query, extras) {
  const { body } = await post(route, query, extras);
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let part = await reader?.read(); part?.value; part = await reader?.read()) {
    const lines = (rest + part.value).split("\n");
    rest = lines.pop() ?? "";
    if (lines.length === 0) continue;
    yield lines.filter(Boolean).map((line) => checked(JSON.parse(line)));
  }
}

/** @param {string} base64 */
export function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/** @param {string} base64 */
export const jpegUrl = (base64) => `data:image/jpeg;base64,${base64}`;
