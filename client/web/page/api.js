// Requests to `ventral web`, which passes them on to the server.

import { secret } from "./secret.js";

/** This page lacks the secret of the `ventral web` that is running. */
export class Locked extends Error {}

/** The server cannot be reached. */
export class Unavailable extends Error {}

/** `ventral web` itself cannot be reached. */
export class Stopped extends Unavailable {
  message =
    "this page has lost its program. Run “ventral web” again, and open the address that it prints";
}

/** @typedef {{body?: Blob | string, signal?: AbortSignal}} Extras */

/** @param {any} message */
function checked(message) {
  if (typeof message?.error !== "string") return message;
  throw message.unavailable ? new Unavailable(message.error) : new Error(message.error);
}

/**
 * @template T
 * @param {Promise<T>} transfer
 * @param {Extras} extras
 */
const orLost = (transfer, { signal }) =>
  transfer.catch(() => Promise.reject(signal?.aborted ? signal.reason : new Stopped()));

/**
 * @param {string} route
 * @param {Record<string, string>} query
 * @param {Extras} extras
 */
export async function post(route, query = {}, extras = {}) {
  const url = `api/${route}?${new URLSearchParams(query)}`;
  // Or a file's own type could have its content read as a form.
  const headers = {
    Authorization: `Bearer ${secret()}`,
    "Content-Type": "application/octet-stream",
  };
  const response = await orLost(
    fetch(url, { method: "POST", headers, body: "", ...extras }),
    extras,
  );
  if (response.status === 401) throw new Locked("open the address that ventral web printed");
  if (response.status === 400) checked(await orLost(response.json(), extras));
  if (!response.ok) throw new Error(`ventral web refuses the request (${response.status})`);
  return response;
}

/**
 * @param {string} route
 * @param {Record<string, string>} query
 * @param {Extras} extras
 * @returns {Promise<any>}
 */
export async function call(route, query = {}, extras = {}) {
  return orLost((await post(route, query, extras)).json(), extras);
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
  const reader = /** @type {ReadableStream} */ (body)
    .pipeThrough(new TextDecoderStream())
    .getReader();
  for (let rest = "", part; (part = (await orLost(reader.read(), extras)).value);) {
    const lines = (rest + part).split("\n");
    rest = lines.pop() ?? "";
    if (lines.length === 0) continue;
    const messages = lines.filter(Boolean).map((line) => JSON.parse(line));
    yield messages.filter((message) => !message.error);
    messages.forEach(checked);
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
