// The picture with its outlines and name tags, or the notice in its place.

import { byId, colorOf, contextOf, find, make, setText } from "./dom.js";

const LONGEST_SIDE = 1600; // Pixels that are drawn.
const RATE_PERIOD_MS = 2000;
const TAG_GAP = 4; // Pixels.

const canvas = find("#frame", HTMLCanvasElement);
/** @type {number[]} */
let times = [];

/** @type {{frame: import("./sources.js").Frame, result?: SearchResult} | undefined} */
export let shown;

/** @param {Detection} detection */
function drawOutline({ label, outline, observed }) {
  const shape = document.createElementNS("http://www.w3.org/2000/svg", "polygon");
  shape.setAttribute("points", outline.map(({ x, y }) => `${x},${y}`).join(" "));
  shape.classList.toggle("remembered", !observed);
  shape.style.setProperty("--color", colorOf(label));
  return shape;
}

/**
 * Puts each tag above its object, or else at the nearest height that is free.
 * @param {Detection[]} detections
 * @param {number} scale From the frame's pixels to the page's.
 */
function drawTags(detections, scale) {
  const tags = detections.map(({ label, score }) => {
    const tag = make("span", { className: "box" }, make("bdi", {}, label), score.toFixed(2));
    tag.style.setProperty("--color", colorOf(label));
    return tag;
  });
  byId("tags").replaceChildren(...tags);
  const { clientWidth, clientHeight } = canvas;
  const sizes = tags.map((tag) => [tag.offsetWidth, tag.offsetHeight + TAG_GAP]);
  /** @type {DOMRect[]} */
  const taken = [];
  for (const [i, { box }] of detections.entries()) {
    const [width, height] = sizes[i];
    const x = Math.max(0, Math.min(box.x * scale, clientWidth - width));
    const wanted = Math.max(0, box.y * scale - height);
    const beside = taken.filter(
      (other) => other.left < x + width + TAG_GAP && x < other.right + TAG_GAP,
    );
    const y = [wanted, ...beside.flatMap((other) => [other.top - height, other.bottom])]
      .filter((top) => top >= 0 && top + height <= clientHeight + TAG_GAP)
      .filter((top) => beside.every((other) => Math.abs(other.top - top) > height - 1))
      .toSorted((a, b) => Math.abs(a - wanted) - Math.abs(b - wanted))[0];
    tags[i].hidden = y === undefined; // The list still names it.
    if (y !== undefined) taken.push(new DOMRect(x, y, width, height));
    Object.assign(tags[i].style, { left: `${x}px`, top: `${y}px` });
  }
}

/**
 * @param {HTMLCanvasElement} target
 * @param {HTMLCanvasElement | ImageBitmap} picture
 */
export function paintPicture(target, picture) {
  const scale = Math.min(1, LONGEST_SIDE / Math.max(picture.width, picture.height));
  const [width, height] = [Math.ceil(picture.width * scale), Math.ceil(picture.height * scale)];
  if (target.width !== width || target.height !== height) Object.assign(target, { width, height });
  target.parentElement?.style.setProperty("--aspect", `${width / height}`);
  contextOf(target).imageSmoothingQuality = "high";
  contextOf(target).drawImage(picture, 0, 0, width, height);
}

/**
 * Shows a frame together with its own result, so that outlines never trail the picture.
 * @param {import("./sources.js").Frame} frame
 * @param {SearchResult} [result]
 */
export function showFrame(frame, result) {
  const { picture, still } = frame;
  byId("notice").hidden = true;
  byId("picture").hidden = false;
  if (shown?.frame !== frame) paintPicture(canvas, picture);
  shown = { frame, result };
  const detections = result?.detections ?? [];
  const outlines = find("#outlines", SVGSVGElement);
  outlines.setAttribute("viewBox", `0 0 ${picture.width} ${picture.height}`);
  outlines.replaceChildren(...detections.map(drawOutline));
  drawTags(detections, canvas.clientWidth / picture.width);

  const now = performance.now();
  times = [
    ...times.filter((time, i) => now - time < RATE_PERIOD_MS || i === times.length - 1),
    now,
  ];
  const rate = (1000 * (times.length - 1)) / (now - times[0]);
  byId("rate").hidden = !result || Boolean(still) || times.length < 2;
  byId("rate").textContent = `${rate.toFixed(rate < 2 ? 1 : 0)} frames/s`;
  document.dispatchEvent(new Event("stagechange"));
}

/**
 * Takes away the picture and all that was made of it.
 * @param {string} title
 * @param {string} text
 * @param {boolean} canRetry
 */
export function showNotice(title, text, canRetry = false) {
  [shown, times] = [undefined, []];
  find("#outlines", SVGSVGElement).replaceChildren();
  byId("tags").replaceChildren();
  byId("picture").hidden = true;
  byId("notice").hidden = false;
  setText(byId("notice-title"), title);
  setText(byId("notice-text"), text);
  byId("retry").hidden = !canRetry;
  document.dispatchEvent(new Event("stagechange"));
}

new ResizeObserver(() => {
  if (shown?.result)
    drawTags(shown.result.detections, canvas.clientWidth / shown.frame.picture.width);
}).observe(canvas);
