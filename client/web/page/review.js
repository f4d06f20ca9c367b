// The dialog that shows the cut-outs, and lets some be left out.

import { jpegUrl } from "./api.js";
import { ask, byId, counted, find, make } from "./dom.js";

/** @typedef {{choice: string, leaveOut: number[], bad?: CutOutView}} Verdict */

/**
 * @param {CutOutView} view
 * @param {number} number
 */
function makeTile({ pictureJpeg, doubtful, file, frame }, number) {
  const src = jpegUrl(pictureJpeg);
  const enlarge = make(
    "button",
    { type: "button", ariaLabel: `Enlarge view ${number}` },
    make("img", { src, alt: "" }),
  );
  enlarge.onclick = () => {
    find("#enlarged img", HTMLImageElement).src = src;
    ask("enlarged", `View ${number}: ${file}${frame > 0 ? `, frame ${frame + 1}` : ""}`);
  };
  const keep = make("input", { type: "checkbox", checked: true, ariaLabel: `Keep view ${number}` });
  const caption = make("label", {}, keep, `${number}${doubtful ? " doubtful" : ""}`);
  return make("li", { className: doubtful ? "doubtful" : "" }, enlarge, caption);
}

/**
 * Its choice is "keep", "mark" or "".
 * @param {string} label
 * @param {EnrollmentReport} report
 * @returns {Promise<Verdict>}
 */
export async function review(label, { views, advice, lookAlikes }) {
  const list = byId("cut-outs");
  list.replaceChildren(...views.map((view, i) => makeTile(view, i + 1)));
  const leftOut = () =>
    [...list.querySelectorAll("input")].flatMap((box, i) => (box.checked ? [] : [i + 1]));
  list.onchange = () => {
    const kept = views.length - leftOut().length;
    byId("keep").textContent = kept < views.length ? `Keep ${kept}` : "Keep";
  };
  byId("keep").textContent = "Keep";
  const warnings = lookAlikes.map((other) => `It could be confused with “${other.label}”.`);
  byId("advice").replaceChildren(...[...advice, ...warnings].map((text) => make("li", {}, text)));
  const choice = await ask("review", `${counted(views.length, "view")} of “${label}”`, (value) => {
    if (value === "keep" && leftOut().length === views.length)
      throw new Error("Every view is left out. Tick one, or discard them.");
  });
  const leaveOut = leftOut();
  return { choice, leaveOut, bad: views[leaveOut[0] - 1] ?? views.find((view) => view.doubtful) };
}
