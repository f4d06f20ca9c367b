// One enrollment, from its files to its receipt. It goes on whichever view is showing.

import { call, follow, Unavailable } from "./api.js";
import { counted, find, sentence, tell } from "./dom.js";
import { hold } from "./files.js";
import { markObject } from "./marking.js";
import { review } from "./review.js";
import { failure, findObject, refresh } from "./server.js";

const MOST_VIEWS = 144; // Of an object.
const USUAL_VIEWS = 36; // Of an enrollment.

/** @typedef {import("./marking.js").Marked} Marked */

/** @type {AbortController | undefined} */
let running;

export const isTeaching = () => Boolean(running);
export const cancelLesson = () => running?.abort();

/**
 * What is known beforehand to stand in the way, if anything.
 * @param {string} label
 */
export function obstacle(label) {
  if (failure) return sentence(failure);
  if (running) return "Another object is still being cut out.";
  if (!label.trim()) return "Give the object a name.";
  if (new TextEncoder().encode(label).length > 255) return "That name is too long.";
  const object = findObject(label);
  if (!object || object.views < MOST_VIEWS) return "";
  return `“${object.label}” has ${MOST_VIEWS} views, which is the most. Delete some under Objects first.`;
}

/**
 * @param {string} label
 * @param {Marked[]} files
 * @param {AbortSignal} signal
 */
async function describe(label, files, signal) {
  const entries = [];
  for (const { file, hints } of files) {
    const marks = [...hints].map(([frame, mark]) => ({ frame, ...mark }));
    const header = { hints: marks, skipIfUnreadable: files.length > 1 };
    entries.push({ id: await hold(file, signal), header });
  }
  const maxViews = Math.min(USUAL_VIEWS, MOST_VIEWS - (findObject(label)?.views ?? 0));
  return { settings: { label, maxViews, idempotencyKey: crypto.randomUUID() }, files: entries };
}

/**
 * Gives the receipt, or else the verdict on the cut-outs. Its errors say what was stored.
 * @param {string} label
 * @param {Marked[]} files
 * @param {AbortSignal} cancelled
 * @returns {Promise<{receipt?: Receipt, verdict?: import("./review.js").Verdict}>}
 */
async function enroll(label, files, cancelled) {
  const ended = new AbortController(); // That discards what is not yet kept.
  const signal = AbortSignal.any([cancelled, ended.signal]);
  let kept = false;
  try {
    const lesson = await describe(label, files, signal);
    for await (const batch of follow("enroll", {}, { body: JSON.stringify(lesson), signal })) {
      for (const { progress, report, receipt } of /** @type {EnrollmentStep[]} */ (batch)) {
        if (receipt) return { receipt };
        if (progress)
          tell(`Cutting out “${label}”: ${Math.round(100 * progress.fraction)}%`, "busy");
        if (!report) continue;
        tell("");
        const verdict = await review(label, report);
        if (verdict.choice !== "keep") return { verdict };
        tell(`Storing “${label}”`, "busy");
        const body = JSON.stringify({ leaveOut: verdict.leaveOut });
        await call("keep", { ticket: lesson.settings.idempotencyKey }, { body, signal });
        kept = true;
      }
    }
    throw new Unavailable("the connection was lost");
  } catch (error) {
    const unsure = kept && (error instanceof Unavailable || cancelled.aborted);
    const cause = cancelled.aborted ? "It was cancelled." : sentence(error);
    const stored = unsure
      ? "It may not be stored. Trying again stores no view twice."
      : "Nothing was stored.";
    throw new Error(`${cause} ${stored}`, { cause: error });
  } finally {
    ended.abort();
  }
}

/**
 * Tells whether the views are stored now. Its errors say so too.
 * @param {string} typed The label.
 * @param {Marked[]} files
 */
export async function teach(typed, files) {
  if (obstacle(typed)) throw new Error(`${obstacle(typed)} Nothing was stored.`);
  const label = findObject(typed)?.label ?? typed.trim();
  const { signal } = (running = new AbortController());
  document.dispatchEvent(new Event("lessonchange"));
  try {
    for (;;) {
      tell(`Cutting out “${label}”`, "busy");
      const { receipt, verdict } = await enroll(label, files, signal);
      if (receipt) {
        await refresh();
        const added = `Stored ${counted(receipt.viewsAdded, "view")} of “${label}”.`;
        tell(
          receipt.repeated
            ? `“${label}” has these very views already, so nothing was added.`
            : added,
        );
        return true;
      }
      if (verdict?.choice !== "mark" || !(await markObject(files, "Cut out again", verdict.bad))) {
        tell("Nothing was stored.");
        return false;
      }
    }
  } finally {
    if (find("#toast", HTMLElement).dataset.kind === "busy") tell("");
    running = undefined;
    document.dispatchEvent(new Event("lessonchange"));
  }
}
