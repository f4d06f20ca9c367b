// Where frames come from: the browser's camera, one of the server's, or files.

import { bytesOf, follow, Unavailable } from "./api.js";
import { contextOf, make, sleep } from "./dom.js";
import { hold, readPicture } from "./files.js";

/**
 * @typedef {object} Frame At the source's own size, of which the server's --min-size speaks.
 * @property {HTMLCanvasElement | ImageBitmap} picture
 * @property {() => Blob} encode
 * @property {SearchResult} [result] If the server has searched it already.
 * @property {boolean} [still]
 *
 * @typedef {object} Source
 * @property {(signal: AbortSignal) => AsyncGenerator<Frame | Problem>} frames Ends by throwing.
 * @property {string} [camera] The name of a server's camera.
 * @property {File[]} [files]
 */

/** Why there is no picture, in words for the stage. */
export class Problem extends Error {
  /**
   * @param {string} title
   * @param {string} message
   */
  constructor(title, message) {
    super(message);
    this.title = title;
  }
}

const SILENCE_MS = 3000;
const STILL_INTERVAL_MS = 500; // It is searched again, so that it follows the gallery.
const SLIDE_TURNS = 5; // Of those, for each of several stills.
const MOST_SKIPPED = 8; // Frames. A video that takes longer to decode than to play is slowed.

/**
 * @param {HTMLVideoElement} video
 * @returns {Frame}
 */
function capture(video) {
  const picture = make("canvas", { width: video.videoWidth, height: video.videoHeight });
  picture.getContext("2d", { willReadFrequently: true, alpha: false });
  contextOf(picture).drawImage(video, 0, 0);
  // Not toBlob, which waits until the page is idle.
  const encode = () => new Blob([bytesOf(picture.toDataURL("image/jpeg", 0.9).split(",")[1])]);
  return { picture, encode };
}

/**
 * @param {Blob} jpeg
 * @returns {Promise<Frame>}
 */
const decode = async (jpeg) => ({ picture: await createImageBitmap(jpeg), encode: () => jpeg });

/** @param {DOMException} error */
function explain(error) {
  if (error.name === "NotAllowedError") {
    return new Problem(
      "Camera permission denied",
      "Allow the camera in the browser's address bar and try again, or open a file.",
    );
  }
  return error.name === "NotFoundError"
    ? new Problem("No camera found", "Plug one in and try again, or open a file.")
    : new Problem("The camera cannot be started", "Another program may be using it.");
}

/** @returns {Source} */
export const webcam = () => ({
  async *frames(signal) {
    yield new Problem("Starting the camera", "Allow the camera if the browser asks.");
    const stream = await navigator.mediaDevices
      .getUserMedia({ video: { width: 640, height: 480, facingMode: "environment" } })
      .catch((error) => Promise.reject(explain(error)));
    const video = make("video", { srcObject: stream, muted: true });
    try {
      video.play().catch(() => {}); // It may never settle. Then no frame comes, which is told.
      for (let last = performance.now(); stream.active;) {
        const shown = new Promise((resolve) => video.requestVideoFrameCallback(resolve));
        if (await Promise.race([shown, sleep(250, signal)])) {
          yield capture(video);
          last = performance.now();
        } else if (performance.now() - last > SILENCE_MS - 500) {
          yield new Problem("No picture", "The camera has stopped sending frames.");
        }
      }
      throw new Problem("The camera was disconnected", "Plug it in and try again.");
    } finally {
      for (const track of stream.getTracks()) track.stop();
    }
  },
});

/**
 * @param {string} camera
 * @returns {Source}
 */
export const serverCamera = (camera) => ({
  camera,
  async *frames(signal) {
    let cause = "";
    let last = performance.now();
    /** @type {ComingOrGoing[]} */
    const events = [];
    for await (const batch of follow("watch", { camera }, { signal })) {
      const all = /** @type {CameraNews[]} */ (batch);
      const news = all.at(-1);
      events.push(...all.flatMap((each) => each.events));
      cause = news?.camera.error ?? cause;
      if (news?.result) {
        const frame = await decode(new Blob([bytesOf(news.result.jpeg)]));
        yield { ...frame, result: { ...news.result, events: events.splice(0) } };
        last = performance.now();
      } else if (cause || performance.now() - last > SILENCE_MS - 500) {
        yield new Problem(`Waiting for ${camera}`, cause || "The camera sends no frames.");
      }
    }
    throw new Unavailable("the connection to the server was lost");
  },
});

/**
 * A video once through at its own pace, or a still for a while.
 * @param {File} file
 * @param {number} turns How often to give a still.
 * @param {AbortSignal} signal
 */
async function* show(file, turns, signal) {
  const id = await hold(file, signal);
  for (let wanted = 0; ;) {
    const start = performance.now();
    const { jpeg, frame, rate } = await readPicture(id, wanted, signal);
    if (frame !== wanted) return;
    const shown = { ...(await decode(jpeg)), still: rate === 0 };
    for (; shown.still; await sleep(STILL_INTERVAL_MS, signal)) {
      if (turns-- === 0) return;
      yield shown;
    }
    yield shown;
    const taken = ((performance.now() - start) * rate) / 1000;
    await sleep(((Math.ceil(taken) - taken) * 1000) / rate, signal);
    wanted += Math.min(Math.max(1, Math.ceil(taken)), MOST_SKIPPED);
  }
}

/**
 * @param {File[]} files
 * @returns {Source}
 */
export const openedFiles = (files) => ({
  files,
  async *frames(signal) {
    for (;;) {
      for (const file of files) {
        try {
          yield* show(file, files.length > 1 ? SLIDE_TURNS : Infinity, signal);
        } catch (error) {
          if (signal.aborted || error instanceof Unavailable) throw error;
          const problem = new Problem(
            "This file cannot be read",
            /** @type {Error} */ (error).message,
          );
          if (files.length === 1) throw problem;
          yield problem;
          await sleep(SLIDE_TURNS * STILL_INTERVAL_MS, signal);
        }
      }
    }
  },
});
