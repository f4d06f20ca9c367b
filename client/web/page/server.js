// What the server knows, kept up to date. Sends "serverchange" to the document when that changes.

import { call, Locked, Stopped } from "./api.js";
import { byId, counted, find, sleep } from "./dom.js";

// Together under three seconds. `ventral web` gives up on the server a little sooner.
const POLL_MS = 400;
const PATIENCE_MS = 2400;

/** @type {ObjectSummary[]} As last known. */
export let objects = [];
/** @type {CameraStatus[]} */
export let cameras = [];
/** @type {Error | undefined} Why the server cannot be used. */
export let failure;
/** Whether it has answered or failed yet. */
export let known = false;

let version = "";
let listing = false;
/** @type {Error | undefined} */
let listFailure;
let link = new AbortController();

/** Aborted when the server is lost, with the cause. */
export const linkSignal = () => link.signal;

/** @param {string} label */
const plain = (label) => label.normalize().trim().replace(/\s+/g, " ");

/** @param {string} label As typed. */
export const findObject = (label) =>
  objects.find((object) => object.label === label) ??
  objects.find((object) => plain(object.label) === plain(label));

/** @param {Error | undefined} error */
function announce(error) {
  if (error) link.abort(error);
  else if (link.signal.aborted) link = new AbortController();
  [failure, known] = [error, true];
  const locked = failure instanceof Locked;
  const trouble = locked ? "Locked" : failure instanceof Stopped ? "Stopped" : "No server";
  byId("locked").hidden = !locked;
  find("main", HTMLElement).hidden = locked;
  byId("server").textContent = failure ? trouble : counted(objects.length, "object");
  byId("server").dataset.state = failure ? "down" : "up";
  document.dispatchEvent(new Event("serverchange"));
}

/** Call it after a change, which then shows at once. Its failure shows as the server's. */
export async function refresh() {
  listing = true;
  try {
    const [list, feeds] = await Promise.all([call("objects"), call("cameras")]);
    [objects, cameras, version] = [list.objects, feeds.cameras, list.galleryVersion];
    listFailure = undefined;
  } catch (error) {
    [listFailure, version] = [/** @type {Error} */ (error), ""];
  }
  listing = false;
  announce(listFailure);
}

export async function followServer() {
  for (; ; await sleep(POLL_MS)) {
    const patience = new AbortController();
    const timer = setTimeout(() => patience.abort(new Stopped()), PATIENCE_MS);
    try {
      const { galleryVersion } = await call("status", {}, { signal: patience.signal });
      if (!listing && (failure || galleryVersion !== version)) refresh();
    } catch (error) {
      if (String(error) !== String(failure)) announce(/** @type {Error} */ (error));
    }
    clearTimeout(timer);
  }
}
