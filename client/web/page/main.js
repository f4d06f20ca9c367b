// Switches between the views, and keeps asking the server what it has.

import { call } from "./api.js";
import { byId, sleep } from "./dom.js";
import { refreshGallery } from "./gallery.js";
import "./objects.js";
import { cancelLesson } from "./teach.js";
import { offerCameras, restartViewer } from "./viewer.js";

const POLL_MS = 1500;

function showView() {
  const links = [...document.querySelectorAll("a")].filter((link) => link.closest("nav"));
  const current = links.find((link) => link.hash === location.hash) ?? links[0];
  for (const link of links) link.ariaCurrent = link === current ? "page" : null;
  const views = [document.body.dataset.view, current.hash.slice(1)];
  document.body.dataset.view = views[1];
  cancelLesson();
  // The camera is off while no view shows it.
  if (views.includes("objects")) restartViewer();
}

window.onhashchange = showView;
showView();
restartViewer();
// A locked page needs no camera.
let unlocked = byId("locked").hidden;
document.addEventListener("gallerychange", () => {
  if (byId("locked").hidden === unlocked) return;
  unlocked = byId("locked").hidden;
  restartViewer();
});
for (; ; await sleep(POLL_MS)) {
  await refreshGallery();
  await call("cameras").then(
    ({ cameras }) => offerCameras(cameras),
    () => {}, // The gallery's failure is on show already.
  );
}
