// The dialog in which the object is clicked or boxed, on any frame of some files.

import { call } from "./api.js";
import { ask, byId, counted, find, inputById, sentence } from "./dom.js";
import { hold, readPicture } from "./files.js";
import { followPointer, nudge, showMark } from "./pointer.js";
import { paintPicture } from "./stage.js";

/** @typedef {{file: File, hints: Map<number, Mark>}} Marked The hints are by frame. */

const picture = byId("mark-picture");
const slider = inputById("mark-frame");
const error = find("#marking .error", HTMLElement);

/** @type {{marked: Marked, id: string, frame: number, frames: number}[]} One for each frame. */
let places = [];
/** @type {(typeof places)[number] & {size: ImageBitmap} | undefined} */
let current;
let loading = false;

function showMarks() {
  if (!current) return;
  const { marked, frame, frames, size } = current;
  showMark(picture, size, marked.hints.get(frame));
  const count = places.filter((place) => place.marked.hints.has(place.frame)).length;
  const where =
    frames > 1 ? `${marked.file.name}, frame ${frame + 1} of ${frames}` : marked.file.name;
  byId("mark-where").textContent = `${where} · ${counted(count, "mark")}`;
  byId("unmark").hidden = !marked.hints.has(frame);
}

/** @param {Mark} [mark] */
function setMark(mark) {
  if (mark) current?.marked.hints.set(current.frame, mark);
  showMarks();
}

// One at a time, and then the newest, so that the slider can be dragged.
async function load() {
  if (loading) return;
  loading = true;
  for (let place; place !== places[slider.valueAsNumber];) {
    place = places[slider.valueAsNumber];
    try {
      const size = await createImageBitmap((await readPicture(place.id, place.frame)).jpeg);
      paintPicture(find("canvas", HTMLCanvasElement, picture), size);
      [current, error.textContent] = [{ ...place, size }, ""];
    } catch (failure) {
      [current, error.textContent] = [undefined, sentence(failure)];
    }
    picture.hidden = !current;
    showMarks();
  }
  loading = false;
}

/**
 * Changes the hints, and tells whether the user wants to go on with them.
 * @param {Marked[]} files
 * @param {string} proceed The words on that button.
 * @param {{file: string, frame: number}} [start] By the file's name.
 */
export async function markObject(files, proceed, start) {
  places = [];
  for (const marked of files) {
    const id = await hold(marked.file);
    const frames = await call("length", { file: id }).catch((failure) =>
      files.length > 1 ? 0 : Promise.reject(failure),
    );
    for (let frame = 0; frame < frames; frame++) places.push({ marked, id, frame, frames });
  }
  const first = places.findIndex(
    (p) => p.marked.file.name === start?.file && p.frame === start.frame,
  );
  Object.assign(slider, { max: places.length - 1, value: Math.max(0, first) });
  byId("mark-slider").hidden = places.length < 2;
  byId("mark-done").textContent = proceed;
  await load();
  const check = () => {
    if (files.every(({ hints }) => hints.size === 0)) throw new Error("Mark the object first.");
  };
  return Boolean(await ask("marking", "Mark the object", check));
}

slider.oninput = load;
followPointer(picture, () => current?.size, setMark);
picture.addEventListener("keydown", (event) => {
  const box = current && nudge(event, current.size, current.marked.hints.get(current.frame)?.box);
  if (!box) return;
  event.preventDefault();
  setMark({ box });
});
byId("unmark").onclick = () => {
  current?.marked.hints.delete(current.frame);
  showMarks();
  picture.focus();
};
