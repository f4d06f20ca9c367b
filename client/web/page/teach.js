// The form that teaches an object from a recording or from files.

import { byId, counted, find, inputById, sentence, setText, tell } from "./dom.js";
import { cancelLesson, isTeaching, obstacle, teach } from "./lesson.js";
import { markObject } from "./marking.js";
import { record } from "./recorder.js";
import { failure, findObject } from "./server.js";
import { shown } from "./stage.js";
import { currentSource } from "./viewer.js";

/** @typedef {import("./marking.js").Marked} Marked */

const name = inputById("name");
/** @type {AbortController | undefined} */
let filming;
/** @type {Marked[] | undefined} Kept until it is stored or discarded. */
let recording;
/** @type {WeakMap<File[], Marked[]>} */
const marksOfFiles = new WeakMap();

function material() {
  const files = currentSource()?.files;
  if (!files) return recording;
  if (!marksOfFiles.has(files))
    marksOfFiles.set(
      files,
      files.map((file) => ({ file, hints: new Map() })),
    );
  return marksOfFiles.get(files);
}

function showForm() {
  const files = currentSource()?.files;
  const busy = Boolean(filming) || isTeaching();
  const object = findObject(name.value);
  const fromFiles =
    files && `Teach from ${files.length > 1 ? counted(files.length, "file") : "this file"}`;
  setText(
    byId("record"),
    fromFiles ?? (recording ? "Teach from the recording" : "Start recording"),
  );
  byId("steps").hidden = byId("guide").hidden = Boolean(material());
  byId("file-steps").hidden = !files;
  byId("kept").hidden = byId("forget").hidden = busy || Boolean(files) || !recording;
  byId("mark").hidden = busy || !material();
  byId("cancel").hidden = !busy;
  const blocked = !busy && (failure || object) ? obstacle(name.value) : "";
  setText(
    byId("teach-obstacle"),
    byId("teach-error").textContent?.includes(blocked) ? "" : blocked,
  );
  byId("adding").hidden = !object || Boolean(blocked);
  find("#record", HTMLButtonElement).disabled = busy || Boolean(blocked);
  for (const control of document.querySelectorAll(".toolbar :is(select, button)"))
    control.toggleAttribute("disabled", Boolean(filming));
  name.readOnly = busy;
}

/** @param {boolean} markFirst */
async function begin(markFirst) {
  if (obstacle(name.value)) throw new Error(obstacle(name.value));
  if (!material()) {
    if (!shown) throw new Error("There is no picture to record. Choose a camera or open files.");
    filming = new AbortController();
    showForm();
    byId("cancel").focus();
    const file = await record(filming.signal).finally(() => (filming = undefined));
    recording = [{ file, hints: new Map() }];
  }
  const files = material() ?? [];
  if (markFirst && !(await markObject(files, "Cut out"))) return;
  if (!(await teach(name.value, files))) return;
  if (files === recording) recording = undefined;
  name.value = "";
  if (document.body.dataset.view === "teach") location.hash = "live";
}

/** @param {boolean} markFirst */
async function submit(markFirst) {
  byId("teach-error").textContent = "";
  tell("");
  await begin(markFirst).catch((error) => {
    byId("teach-error").textContent = sentence(error);
    if (document.body.dataset.view !== "teach") tell(sentence(error), "error");
  });
  showForm();
  name.focus();
}

/** @param {string} label */
export function teachMoreOf(label) {
  if (!name.readOnly) name.value = label;
  location.hash = "teach";
  showForm();
}

name.oninput = () => {
  byId("teach-error").textContent = "";
  showForm();
};
for (const type of ["sourcechange", "serverchange", "lessonchange"])
  document.addEventListener(type, showForm);
document.addEventListener("sourcechange", () => filming?.abort(new Error("its camera was left")));
byId("teach").onsubmit = (event) => {
  event.preventDefault();
  if (!filming && !isTeaching()) submit(false);
};
byId("mark").onclick = () => submit(true);
byId("cancel").onclick = () =>
  filming ? filming.abort(new Error("you cancelled it")) : cancelLesson();
byId("forget").onclick = () => {
  [recording, byId("teach-error").textContent] = [undefined, ""];
  showForm();
  name.focus();
};
window.onbeforeunload = (event) => {
  if (filming || recording || isTeaching()) event.preventDefault();
};
