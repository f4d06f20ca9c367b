// Runs the chosen source: has its frames searched, and shows them.

import { call, Unavailable } from "./api.js";
import { byId, find, make, sentence, sleep } from "./dom.js";
import { showActivity } from "./inside.js";
import { droppedFile, Problem, serverCamera, webcam } from "./sources.js";
import { showFrame, showNotice } from "./stage.js";

const RETRY_MS = 1000;

const select = find("#source", HTMLSelectElement);
const picker = find("#file", HTMLInputElement);
/** @type {Map<HTMLOptionElement, import("./sources.js").Source>} */
const sources = new Map();
/** @type {AbortController | undefined} */
let running;

export const currentSource = () => sources.get(select.selectedOptions[0]);

/** @param {unknown} error */
function showError(error) {
  if (error instanceof Unavailable) {
    showNotice(
      "The server cannot be reached",
      "Start ventral-server. This page goes on by itself once it answers.",
    );
  } else {
    showNotice(
      error instanceof Problem ? error.title : "Something went wrong",
      sentence(error),
      true,
    );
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
  if (view === "live" && frame.result) return frame.result;
  const query = {
    ...(frame.still ? {} : { session }),
    ...(view === "inside" ? { activity: "1" } : {}),
  };
  return call("frame", query, { body: await frame.encode(), signal });
}

/**
 * @param {import("./sources.js").Source} source
 * @param {AbortSignal} signal
 */
async function run(source, signal) {
  const session = crypto.randomUUID();
  for await (const frame of source.frames(signal)) {
    signal.throwIfAborted();
    if (frame instanceof Problem) {
      showNotice(frame.title, sentence(frame));
      continue;
    }
    try {
      const result = await search(frame, session, signal);
      showFrame(frame, result);
      showActivity(result?.activity ?? []);
    } catch (error) {
      signal.throwIfAborted();
      showError(error);
      await sleep(RETRY_MS, signal);
    }
  }
}

/** Starts the chosen source anew, or only stops it if the view has no picture. */
export function restartViewer() {
  running?.abort();
  const source = currentSource();
  if (!source || document.body.dataset.view === "objects" || !byId("locked").hidden) return;
  const { signal } = (running = new AbortController());
  run(source, signal).catch(async (error) => {
    if (signal.aborted) return;
    showError(error);
    if (error instanceof Problem) return;
    await sleep(RETRY_MS);
    if (!signal.aborted) restartViewer();
  });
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

/** @param {CameraStatus[]} cameras */
export function offerCameras(cameras) {
  const offered = [...sources.values()].map((source) => source.camera);
  for (const { name } of cameras) if (!offered.includes(name)) offer(name, serverCamera(name));
}

/** @param {File} [file] */
function open(file) {
  if (!file) return;
  offer(file.name, droppedFile(file)).selected = true;
  restartViewer();
}

offer("Webcam", webcam());
select.onchange = byId("retry").onclick = restartViewer;
byId("open").onclick = () => picker.click();
picker.onchange = () => open(picker.files?.[0]);
for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
  document.addEventListener(type, (event) => {
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
    if (type === "drop") open(event.dataTransfer?.files[0]);
  });
}
