// Films one turn from the frames that the stage shows, whichever camera they come from.

import { byId, setText, sleep } from "./dom.js";
import { shown } from "./stage.js";

const COUNTDOWN_SECONDS = 3;
const TURN_SECONDS = 8;
const LEAST_INTERVAL_MS = 60; // An enrollment chooses from about a hundred frames.
const LONGEST_GAP_MS = 3000;

/**
 * @param {string} cue
 * @param {number} filled
 */
function showGuide(cue, filled) {
  setText(byId("cue"), cue);
  byId("guide").style.setProperty("--filled", `${filled}`);
}

/** @param {AbortSignal} signal */
async function film(signal) {
  /** @type {(string | Blob)[]} */
  const parts = [];
  const start = performance.now();
  let last = start;
  let previous;
  for (let now = start; now - start < 1000 * TURN_SECONDS; now = performance.now()) {
    if (document.body.dataset.view !== "teach") throw new Error("you left Teach");
    if (!shown || now - last > LONGEST_GAP_MS) throw new Error("the camera's picture stopped");
    showGuide("Turn it slowly, once around", (now - start) / 1000 / TURN_SECONDS);
    if (shown.frame !== previous && now - last >= LEAST_INTERVAL_MS) {
      [previous, last] = [shown.frame, now];
      // As a web camera sends MJPEG, which takes no encoder to write.
      const jpeg = previous.encode();
      parts.push(
        `--frame\r\nContent-Type: image/jpeg\r\nContent-Length: ${jpeg.size}\r\n\r\n`,
        jpeg,
        "\r\n",
      );
    }
    await sleep(15, signal);
  }
  return new File(parts, "the recording");
}

/** @param {AbortSignal} signal Its reason says what interrupted it. */
export async function record(signal) {
  try {
    for (let left = COUNTDOWN_SECONDS; left > 0; left--) {
      showGuide(`Hold it in the circle: ${left}`, 0);
      await sleep(1000, signal);
    }
    return await film(signal);
  } catch (error) {
    const why = /** @type {Error} */ (error).message;
    throw new Error(`The recording was interrupted: ${why}. Nothing was stored.`, { cause: error });
  } finally {
    showGuide("", 0);
  }
}
