// Records a turn of an object, shows what was cut out, and keeps or discards it.

import { call, follow, jpegUrl } from "./api.js";
import { ask, byId, counted, find, make, sentence, sleep } from "./dom.js";
import { isKnown, refreshGallery } from "./gallery.js";
import { currentSource } from "./viewer.js";

const COUNTDOWN_SECONDS = 3;
const TURN_SECONDS = 8;
const BITS_PER_SECOND = 5e6; // A browser's default blurs fine print.

const name = find("#name", HTMLInputElement);
const work = find("#work", HTMLProgressElement);
const record = find("#record", HTMLButtonElement);
/** @type {AbortController | undefined} */
let lesson;

/**
 * @param {string} cue
 * @param {number} filled
 */
function showGuide(cue, filled) {
  if (byId("cue").textContent !== cue) byId("cue").textContent = cue;
  byId("guide").style.setProperty("--filled", `${filled}`);
}

/** @param {number} filled */
const showTurn = (filled) => showGuide("Turn it slowly, once around", filled);

/**
 * @param {MediaStream} stream
 * @param {AbortSignal} signal
 * @returns {Promise<Blob>}
 */
async function film(stream, signal) {
  const recorder = new MediaRecorder(stream, { videoBitsPerSecond: BITS_PER_SECOND });
  const video = new Promise((resolve) => (recorder.ondataavailable = ({ data }) => resolve(data)));
  recorder.start();
  try {
    for (let start = performance.now(), share = 0; share < 1; await sleep(30, signal)) {
      share = (performance.now() - start) / 1000 / TURN_SECONDS;
      showTurn(share);
    }
  } finally {
    recorder.stop();
  }
  return video;
}

/**
 * @param {AbortSignal} signal
 * @returns {Promise<{query: Record<string, string>, body?: Blob}>}
 */
async function gather(signal) {
  const { file, camera, stream } = currentSource() ?? {};
  if (file) return { query: { name: file.name }, body: file };
  if (!camera && !stream)
    throw new Error("There is no picture to record. Choose a camera or open a file.");
  for (let left = COUNTDOWN_SECONDS; left > 0; left--) {
    showGuide(`Hold it in the circle: ${left}`, 0);
    await sleep(1000, signal);
  }
  if (stream) return { query: { name: "the recording" }, body: await film(stream, signal) };
  return { query: { camera: camera ?? "", seconds: `${TURN_SECONDS}` } };
}

/**
 * @param {string} label
 * @param {EnrollmentReport} report
 */
function review(label, { views, advice, lookAlikes, contactSheetJpeg }) {
  find("#sheet", HTMLImageElement).src = jpegUrl(contactSheetJpeg);
  const warnings = lookAlikes.map((other) => `It could be confused with “${other.label}”.`);
  byId("advice").replaceChildren(...[...advice, ...warnings].map((text) => make("li", {}, text)));
  return ask("review", `${counted(views.length, "view")} of “${label}”`);
}

/**
 * @param {string} label
 * @param {AbortSignal} signal Aborting it discards what is not yet kept.
 */
async function teach(label, signal) {
  const { query, body = new Blob() } = await gather(signal);
  const ticket = crypto.randomUUID();
  for await (const batch of follow("enroll", { label, ticket, ...query }, { body, signal })) {
    for (const { progress, report, receipt } of /** @type {EnrollmentStep[]} */ (batch)) {
      if (progress?.stage === "recording") {
        showTurn(progress.fraction);
      } else if (progress) {
        showGuide("Cutting it out", 1);
        Object.assign(work, { hidden: false, value: progress.fraction });
      }
      if (report && !(await review(label, report))) return;
      if (report) await call("keep", { ticket });
      if (!receipt) continue;
      await refreshGallery();
      name.value = "";
      location.hash = "live";
      return;
    }
  }
  throw new Error("The connection was lost. See under Objects whether it was stored.");
}

function showForm() {
  const fromFile = Boolean(currentSource()?.file);
  record.textContent = fromFile ? "Teach from this file" : "Start recording";
  byId("steps").hidden = byId("guide").hidden = fromFile;
  byId("adding").hidden = !isKnown(name.value.trim());
  byId("cancel").hidden = !lesson;
  record.disabled = name.readOnly = find("#source", HTMLSelectElement).disabled = Boolean(lesson);
}

export const cancelLesson = () => lesson?.abort();

/** @param {string} label */
export function teachMoreOf(label) {
  name.value = label;
  location.hash = "teach";
}

name.oninput = showForm;
document.addEventListener("sourcechange", showForm);
byId("cancel").onclick = cancelLesson;
byId("teach").onsubmit = async (event) => {
  event.preventDefault();
  if (lesson) return;
  const { signal } = (lesson = new AbortController());
  byId("teach-error").textContent = "";
  showForm();
  byId("cancel").focus();
  await teach(isKnown(name.value) ? name.value : name.value.trim(), signal).catch((error) => {
    if (!signal.aborted) byId("teach-error").textContent = sentence(error);
  });
  cancelLesson();
  lesson = undefined;
  work.hidden = true;
  showGuide("", 0);
  showForm();
  name.focus();
};
