// The picture with its boxes, and the list of what is in view.

import { byId, contextOf, find, make } from "./dom.js";

const PALETTE = ["#5ee6a8", "#6cc8ff", "#ffc05c", "#f5a3ff", "#f2ee6b", "#ff9d8f"];
const RATE_PERIOD_MS = 2000;

const canvas = find("#frame", HTMLCanvasElement);
/** @type {number[]} */
let times = [];

/** @param {string} label */
function colorOf(label) {
  return PALETTE[
    new TextEncoder().encode(label).reduce((sum, byte) => sum + byte, 0) % PALETTE.length
  ];
}

/** @param {number} share */
const percent = (share) => `${100 * share}%`;

/**
 * @param {Detection} detection
 * @param {{width: number, height: number}} frame
 */
function drawBox({ label, score, box, observed }, frame) {
  const tag = make("span", {}, make("bdi", {}, label), `  ${score.toFixed(2)}`);
  const element = make("div", { className: "box" }, tag);
  element.classList.toggle("remembered", !observed);
  element.classList.toggle("at-top", box.y < 0.1 * frame.height);
  element.classList.toggle("at-right", box.x > 0.6 * frame.width);
  element.style.setProperty("--color", colorOf(label));
  Object.assign(element.style, {
    left: percent(box.x / frame.width),
    top: percent(box.y / frame.height),
    width: percent(box.width / frame.width),
    height: percent(box.height / frame.height),
  });
  return element;
}

/** @param {Detection} detection */
function listEntry({ label, score }) {
  const entry = make(
    "li",
    {},
    make("strong", {}, label),
    make("span", { className: "hint" }, score.toFixed(2)),
  );
  entry.style.setProperty("--color", colorOf(label));
  entry.style.setProperty("--score", percent(score));
  return entry;
}

/** @param {SearchResult} [result] */
function showDetections(result) {
  const detections = result?.detections.toSorted((a, b) => a.label.localeCompare(b.label)) ?? [];
  byId("boxes").replaceChildren(
    ...detections.map((found) => drawBox(found, result?.frame ?? canvas)),
  );
  byId("seen").replaceChildren(...detections.map(listEntry));
  byId("nothing-seen").hidden = detections.length > 0 || !byId("nothing-known").hidden;
  byId("nothing-seen").textContent = result
    ? "Nothing that Ventral knows is in view."
    : "There is no picture to search.";
}

/**
 * Shows a frame together with its own result, so that boxes never trail the picture.
 * @param {import("./sources.js").Frame} frame
 * @param {SearchResult} [result]
 */
export function showFrame({ picture, still }, result) {
  byId("notice").hidden = true;
  if (canvas.width !== picture.width || canvas.height !== picture.height) {
    Object.assign(canvas, { width: picture.width, height: picture.height });
    byId("picture").style.setProperty("--aspect", `${picture.width / picture.height}`);
  }
  contextOf(canvas).drawImage(picture, 0, 0);
  showDetections(result);

  const now = performance.now();
  times = [...times.filter((time) => now - time < RATE_PERIOD_MS), now];
  byId("rate").hidden = !result || Boolean(still) || times.length < 2;
  byId("rate").textContent =
    `${Math.round((1000 * (times.length - 1)) / (now - times[0]))} frames/s`;
}

/**
 * @param {string} title
 * @param {string} text
 * @param {boolean} canRetry
 */
export function showNotice(title, text, canRetry = false) {
  showDetections();
  byId("notice").hidden = false;
  byId("notice-title").textContent = title;
  byId("notice-text").textContent = text;
  byId("retry").hidden = !canRetry;
}
