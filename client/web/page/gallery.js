// What the server knows, kept up to date. Sends "gallerychange" to the document when that changes.

import { call } from "./api.js";
import { byId, counted } from "./dom.js";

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
  byId("server").textContent = gallery ? counted(gallery.objects.length, "object") : "No server";
  byId("server").classList.toggle("down", !gallery);
  byId("nothing-known").hidden = gallery?.objects.length !== 0;
  document.dispatchEvent(new Event("gallerychange"));
}
