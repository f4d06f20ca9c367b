// The lists beside the live picture: what is in view, and what has come and gone.

import { offerCorrections } from "./corrections.js";
import { byId, byName, colorOf, find, make, setChildren, setText } from "./dom.js";
import { failure, known, objects } from "./server.js";
import { shown } from "./stage.js";

const MOST_EVENTS = 8;

/** @type {Map<string, HTMLElement>} They stay from frame to frame, to keep the focus. */
let entries = new Map();
/** @type {SearchResult | undefined} */
let listed;

/** @param {string} label */
function makeEntry(label) {
  const parts = [make("strong", {}, label), make("span", { className: "hint" })];
  const entry = make("li", {}, make("button", { ariaLabel: `Correct ${label}` }, ...parts));
  entry.style.setProperty("--color", colorOf(label));
  return entry;
}

function showSeen() {
  const before = entries;
  const seen = shown;
  entries = new Map();
  for (const found of seen?.result?.detections.toSorted((a, b) => byName(a.label, b.label)) ?? []) {
    let key = found.label;
    while (entries.has(key)) key += "\n";
    const entry = before.get(key) ?? makeEntry(found.label);
    entries.set(key, entry);
    setText(find("span", HTMLElement, entry), found.score.toFixed(2));
    entry.style.setProperty("--score", `${100 * found.score}%`);
    entry.onclick = () => seen && offerCorrections(seen.frame, found);
  }
  setChildren(byId("seen"), [...entries.values()]);
  byId("nothing-known").hidden = !known || Boolean(failure) || objects.length > 0;
  byId("nothing-seen").hidden = entries.size > 0 || !byId("nothing-known").hidden;
  byId("how-to-correct").hidden = !seen?.result || objects.length === 0;
  const why = seen?.result
    ? "Nothing that Ventral knows is in view."
    : "Nothing is being searched.";
  setText(byId("nothing-seen"), why);
}

/** @param {ComingOrGoing} event */
function showEvent({ kind, timestamp, detection, interrupted }) {
  const verb = kind === "EVENT_KIND_APPEARED" ? "appeared" : interrupted ? "was lost" : "left";
  const text = make("span", {}, make("bdi", {}, detection.label), ` ${verb}`);
  const time = make("time", { className: "hint" }, new Date(timestamp).toLocaleTimeString());
  const entry = make("li", {}, text, time);
  entry.style.setProperty("--color", colorOf(detection.label));
  byId("events").prepend(entry);
  byId("events").children[MOST_EVENTS]?.remove();
}

document.addEventListener("serverchange", showSeen);
document.addEventListener("sourcechange", () => byId("events").replaceChildren());
document.addEventListener("stagechange", () => {
  showSeen();
  if (shown?.result !== listed) shown?.result?.events?.forEach(showEvent);
  listed = shown?.result;
});
