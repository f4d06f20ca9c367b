// What the server knows, kept up to date. Sends "gallerychange" to the document when that changes.

import { call, Locked } from "./api.js";
import { byId, counted, find } from "./dom.js";

/** @type {ObjectList | undefined} Unset while the server cannot be reached. */
export let gallery;

/** @param {string} label */
export const isKnown = (label) =>
  gallery?.objects.some((object) => object.label === label) ?? false;

/** @type {unknown} Why it is unset. */
export let failure;

export async function refreshGallery() {
  const before = JSON.stringify([gallery, String(failure)]);
  [gallery, failure] = await call("objects").then(
    (list) => [list, undefined],
    (error) => [undefined, error],
  );
  if (JSON.stringify([gallery, String(failure)]) === before) return;
  const locked = failure instanceof Locked;
  const trouble = locked ? "Locked" : "No server";
  byId("locked").hidden = !locked;
  find("main", HTMLElement).hidden = locked;
  byId("server").textContent = gallery ? counted(gallery.objects.length, "object") : trouble;
  byId("server").classList.toggle("down", !gallery);
  byId("nothing-known").hidden = gallery?.objects.length !== 0;
  document.dispatchEvent(new Event("gallerychange"));
}
