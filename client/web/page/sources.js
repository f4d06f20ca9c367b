// Where frames come from: the browser's camera, one of the server's, or a file.

import { bytesOf, follow, Unavailable } from "./api.js";
import { contextOf, make, sleep } from "./dom.js";

/**
 * @typedef {object} Frame
 * @property {HTMLCanvasElement | ImageBitmap} picture
 * @property {() => Promise<Blob>} encode
 * @property {SearchResult} [result] If the server has searched it already.
 * @property {boolean} [still]
 *
 * @typedef {object} Source
 * @property {(signal: AbortSignal) => AsyncGenerator<Frame | Problem>} frames Ends by throwing.
 * @property {MediaStream} [stream] The browser's camera, while it runs.
 * @property {string} [camera] The name of a server's camera.
 * @property {File} [file]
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

const LONGEST_SIDE = 960; // Pixels. More costs time, and the usual search sees no more.
const SILENCE_MS = 3000;
const STILL_INTERVAL_MS = 500; // It is searched again, so that it follows the gallery.

/**
 * @param {CanvasImageSource} image
 * @param {number} width
 * @param {number} height
 * @returns {Frame}
 */
function capture(image, width, height) {
  const scale = Math.min(1, LONGEST_SIDE / Math.max(width, height));
  const picture = make("canvas", {
    width: Math.ceil(width * scale),
    height: Math.ceil(height * scale),
  });
  picture.getContext("2d", { willReadFrequently: true, alpha: false });
  contextOf(picture).imageSmoothingQuality = "high";
  contextOf(picture).drawImage(image, 0, 0, picture.width, picture.height);
  // Not toBlob, which waits until the page is idle.
  const encode = async () =>
    new Blob([bytesOf(picture.toDataURL("image/jpeg", 0.9).split(",")[1])]);
  return { picture, encode };
}

/**
 * @param {HTMLVideoElement} video
 * @param {AbortSignal} signal
 */
async function* play(video, signal) {
  try {
    await video.play();
    for (;;) {
      const shown = new Promise((resolve) => video.requestVideoFrameCallback(resolve));
      yield (await Promise.race([shown, sleep(SILENCE_MS, signal)]))
        ? capture(video, video.videoWidth, video.videoHeight)
        : new Problem("No picture", "The source has stopped sending frames.");
    }
  } finally {
    video.pause();
  }
}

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
    try {
      this.stream = stream;
      for await (const frame of play(make("video", { srcObject: stream, muted: true }), signal)) {
        if (!stream.active)
          throw new Problem("The camera was disconnected", "Plug it in and try again.");
        yield frame;
      }
    } finally {
      if (this.stream === stream) this.stream = undefined;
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
    for await (const batch of follow("watch", { camera }, { signal })) {
      const news = /** @type {CameraNews | undefined} */ (batch.at(-1));
      cause = news?.camera.error ?? cause;
      if (news?.result) {
        const jpeg = new Blob([bytesOf(news.result.jpeg)]);
        yield {
          picture: await createImageBitmap(jpeg),
          encode: async () => jpeg,
          result: news.result,
        };
      } else if (news?.camera.state !== "CAMERA_STATE_STREAMING") {
        // No news for a second is a stall, and the last picture is no longer the present.
        yield new Problem(`Waiting for ${camera}`, cause || "The camera sends no frames.");
      }
    }
    throw new Unavailable("the connection was lost");
  },
});

/**
 * @param {File} file
 * @returns {Source}
 */
export const droppedFile = (file) => ({
  file,
  async *frames(signal) {
    const url = URL.createObjectURL(file);
    try {
      if (file.type.startsWith("video/")) {
        yield* play(make("video", { src: url, muted: true, loop: true }), signal);
      }
      const image = await createImageBitmap(file);
      const frame = { ...capture(image, image.width, image.height), still: true };
      for (; ; await sleep(STILL_INTERVAL_MS, signal)) yield frame;
    } catch {
      throw new Problem(
        "This file cannot be shown",
        "Use a JPEG, PNG or WebP picture, or an MP4 or WebM video.",
      );
    } finally {
      URL.revokeObjectURL(url);
    }
  },
});
