// Putting the live picture right: "not this" for a wrong detection, and a view for a missed one.

import { call } from "./api.js";
import { ask, byId, byName, contextOf, find, inputById, make, sentence, tell } from "./dom.js";
import { obstacle, teach } from "./lesson.js";
import { markObject } from "./marking.js";
import { followPointer } from "./pointer.js";
import { objects, refresh } from "./server.js";
import { shown } from "./stage.js";
import { holdPicture } from "./viewer.js";

/** @typedef {import("./sources.js").Frame} Frame */

const name = inputById("correct-name");

/**
 * @param {Frame} frame
 * @param {Box} box
 */
function showCrop({ picture }, { x, y, width, height }) {
  const crop = find("#correct canvas", HTMLCanvasElement);
  const scale = 320 / Math.max(width, height);
  Object.assign(crop, { width: Math.ceil(width * scale), height: Math.ceil(height * scale) });
  contextOf(crop).drawImage(picture, x, y, width, height, 0, 0, crop.width, crop.height);
}

/** @param {Frame} frame */
const asFile = (frame) => new File([frame.encode()], "the picture");

/**
 * @param {Frame} frame
 * @param {Mark} mark
 * @param {string} label What it was taken for, if anything.
 */
async function correct(frame, mark, label) {
  showCrop(
    frame,
    mark.box ?? { x: 0, y: 0, width: frame.picture.width, height: frame.picture.height },
  );
  const labels = objects.map((object) => object.label).toSorted(byName);
  byId("labels").replaceChildren(...labels.map((value) => make("option", { value })));
  name.value = label || (labels.length === 1 ? labels[0] : "");
  byId("not-this").hidden = byId("not-this-hint").hidden = !label;
  const title = label ? `This was taken for “${label}”` : "Add this as a view";
  const choice = await ask("correct", title, async (value) => {
    if (value === "add" && obstacle(name.value)) throw new Error(obstacle(name.value));
    if (value === "add") return;
    await call("not", { label, box: JSON.stringify(mark.box) }, { body: frame.encode() });
    await refresh();
    tell(`Stored as a counter-example of “${label}”. You can remove it under Objects.`);
  });
  if (choice !== "add") return;
  const files = [{ file: asFile(frame), hints: new Map([[0, mark]]) }];
  await teach(name.value, files).catch((error) => tell(sentence(error), "error"));
}

/**
 * @param {Frame} frame
 * @param {Detection} found
 */
export function offerCorrections(frame, { label, box, rawBox, observed }) {
  if (observed) correct(frame, { box: rawBox ?? box }, label);
  else tell(`“${label}” is only remembered there. Click it when its outline is solid.`);
}

/** @type {typeof shown} */
let pressed;

followPointer(
  byId("picture"),
  () => {
    pressed = document.body.dataset.view === "live" ? shown : undefined;
    holdPicture(Boolean(pressed));
    return pressed?.frame.picture;
  },
  ({ box, point } = {}) => {
    holdPicture(false);
    if (pressed && box) correct(pressed.frame, { box }, "");
    if (!pressed || !point) return;
    const under = pressed.result?.detections
      .filter(({ box }) => point.x >= box.x && point.x < box.x + box.width)
      .filter(({ box }) => point.y >= box.y && point.y < box.y + box.height)
      .toSorted((a, b) => a.box.width * a.box.height - b.box.width * b.box.height)[0];
    if (under) offerCorrections(pressed.frame, under);
  },
);

byId("mark-missed").onclick = async () => {
  const frame = shown?.frame;
  if (!frame) return;
  try {
    const marked = { file: asFile(frame), hints: new Map() };
    if (await markObject([marked], "Go on")) correct(frame, marked.hints.get(0) ?? {}, "");
  } catch (error) {
    tell(sentence(error), "error");
  }
};
