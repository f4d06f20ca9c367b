// Switches between the views.

import "./corrections.js";
import { byId, tell } from "./dom.js";
import "./inside.js";
import "./objects.js";
import { followServer } from "./server.js";
import "./sightings.js";
import "./teach.js";
import "./transfer.js";
import { restartViewer } from "./viewer.js";

function showView() {
  const links = [...document.querySelectorAll("a")].filter((link) => link.closest("nav"));
  const current = links.find((link) => link.hash === location.hash) ?? links[0];
  for (const link of links) link.ariaCurrent = link === current ? "page" : null;
  const views = [document.body.dataset.view, current.hash.slice(1)];
  document.body.dataset.view = views[1];
  // The camera is off while no view shows it.
  if (views.includes("objects")) restartViewer();
}

window.onhashchange = showView;
byId("toast-close").onclick = () => tell("");
showView();
restartViewer();
followServer();
