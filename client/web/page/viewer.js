// Runs the chosen source: has its frames searched, and shows them.

import { call, Stopped, Unavailable } from "./api.js";
import { byId, counted, find, inputById, make, sentence, sleep, tell } from "./dom.js";
import { checkLimits, inOrder, isMedia, readDrop } from "./files.js";
import { cameras, failure, linkSignal } from "./server.js";
import { openedFiles, Problem, serverCamera, webcam } from "./sources.js";
import { showFrame, showNotice } from "./stage.js";

const RETRY_MS = 1000;
const LATE_MS = 2500; // Then the last answer no longer counts as the present.

const select = find("#source", HTMLSelectElement);
/** @type {Map<HTMLOptionElement, import("./sources.js").Source>} */
const sources = new Map();
/** @type {AbortController | undefined} */
let running;
let held = false;

export const currentSource = () => sources.get(select.selectedOptions[0]);

/** @param {boolean} still Whether to hold the picture still, as while it is pointed at. */
export const holdPicture = (still) => (held = still);

/** @param {unknown} error */
function showError(error) {
  if (error instanceof Stopped) {
    showNotice("ventral web has stopped", sentence(error));
  } else if (error instanceof Unavailable) {
    showNotice("The server cannot be reached", `${sentence(error)} This page goes on by itself.`);
  } else {
    const title = error instanceof Problem ? error.title : "The picture cannot be searched";
    showNotice(title, sentence(error), true);
  }
}

/**
 * @param {import("./sources.js").Frame} frame
 * @param {string} session
 * @param {AbortSignal} signal
 * @returns {Promise<SearchResult | undefined>}
 */
async function search(frame, session, signal) {
  const { view } = document.body.dataset;
  if (view === "teach") return undefined;
  if (failure) throw failure;
  if (view === "live" && frame.result) return frame.result;
  const query = {
    ...(frame.still ? {} : { session }),
    ...(view === "inside" ? { activity: "1" } : {}),
  };
  const late = () => showNotice("Waiting for the server", "It is taking long over this picture.");
  const timer = setTimeout(late, LATE_MS);
  const either = AbortSignal.any([signal, linkSignal()]);
  try {
    const result = await call("frame", query, { body: frame.encode(), signal: either });
    return { ...result, events: frame.result?.events ?? result.events };
  } finally {
    clearTimeout(timer);
  }
}

/**
 * @param {import("./sources.js").Source} source
 * @param {AbortSignal} signal
 */
async function run(source, signal) {
  const session = crypto.randomUUID();
  if (source.camera && failure) throw failure;
  const reading = source.camera ? AbortSignal.any([signal, linkSignal()]) : signal;
  for await (const frame of source.frames(reading)) {
    signal.throwIfAborted();
    if (frame instanceof Problem) {
      showNotice(frame.title, sentence(frame));
      continue;
    }
    try {
      const result = await search(frame, session, signal);
      signal.throwIfAborted();
      if (!held) showFrame(frame, result);
    } catch (error) {
      signal.throwIfAborted();
      showError(error);
      await sleep(RETRY_MS, signal);
    }
  }
}

/** @param {boolean} anew Or else it is another try, and the notice of the last stays. */
function start(anew) {
  running?.abort();
  const source = currentSource();
  if (anew) showNotice("", "");
  if (!source || document.body.dataset.view === "objects" || !byId("locked").hidden) return;
  if (anew) showNotice(`Opening ${select.value}`, "");
  const { signal } = (running = new AbortController());
  run(source, signal).catch(async (error) => {
    if (signal.aborted) return;
    showError(error);
    if (error instanceof Problem) return;
    await sleep(RETRY_MS);
    if (!signal.aborted) start(false);
  });
}

/** Starts the chosen source anew, or only stops it if the view has no picture. */
export function restartViewer() {
  start(true);
  document.dispatchEvent(new Event("sourcechange"));
}

/**
 * @param {string} name
 * @param {import("./sources.js").Source} source
 */
function offer(name, source) {
  const option = make("option", {}, name);
  sources.set(option, source);
  select.append(option);
  return option;
}

/** @param {File[] | Promise<File[]>} chosen */
async function open(chosen) {
  try {
    const files = inOrder(await chosen);
    if (files.length === 0) throw new Error("there is no picture or video in that");
    checkLimits(files);
    const name =
      files.length > 1 ? `${counted(files.length, "file")}: ${files[0].name}…` : files[0].name;
    for (const [option, source] of sources) {
      if (source.files && option.textContent === name && sources.delete(option)) option.remove();
    }
    offer(name, openedFiles(files)).selected = true;
    if (document.body.dataset.view === "objects") location.hash = "live";
    restartViewer();
  } catch (error) {
    tell(`Nothing was opened: ${/** @type {Error} */ (error).message}.`, "error");
  }
}

offer("Webcam", webcam());
select.onchange = byId("retry").onclick = restartViewer;
for (const id of ["file", "folder"]) {
  const picker = inputById(id);
  byId(`open-${id}`).onclick = () => picker.click();
  picker.onchange = () => {
    const direct = (/** @type {File} */ file) => file.webkitRelativePath.split("/").length === 2;
    open(
      [...(picker.files ?? [])].filter((file) => id === "file" || (isMedia(file) && direct(file))),
    );
    picker.value = ""; // Or the same file would be no change.
  };
}
for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
    if (type === "drop") open(readDrop(event.dataTransfer));
  });
}

let unlocked = true;
document.addEventListener("serverchange", () => {
  const offered = [...sources.values()].map((source) => source.camera);
  for (const { name } of cameras) if (!offered.includes(name)) offer(name, serverCamera(name));
  if (failure && document.body.dataset.view !== "teach") showError(failure);
  // A locked page needs no camera.
  if (byId("locked").hidden === unlocked) return;
  unlocked = byId("locked").hidden;
  restartViewer();
});
