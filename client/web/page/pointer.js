// Clicks and boxes on a picture, in the picture's own pixels.

import { find } from "./dom.js";

const LEAST_DRAG = 8; // Pixels of the page. Less is a click.

/** @typedef {{width: number, height: number}} Size */

/**
 * Shows a box or a point in the picture's `.mark`, or neither.
 * @param {HTMLElement} picture
 * @param {Size} size
 * @param {Mark} [mark]
 */
export function showMark(picture, size, { box, point } = {}) {
  const element = find(".mark", HTMLElement, picture);
  const place = box ?? (point && { ...point, width: 0, height: 0 });
  element.hidden = !place;
  element.classList.toggle("point", !box);
  if (!place) return;
  Object.assign(element.style, {
    left: `${(100 * place.x) / size.width}%`,
    top: `${(100 * place.y) / size.height}%`,
    width: `${(100 * place.width) / size.width}%`,
    height: `${(100 * place.height) / size.height}%`,
  });
}

/**
 * @param {HTMLElement} picture
 * @param {() => Size | undefined} begin Gives the picture's size, or nothing to ignore the press.
 * @param {(mark?: Mark) => void} end Gets nothing if the press was called off.
 */
export function followPointer(picture, begin, end) {
  picture.onpointerdown = (first) => {
    const size = first.button === 0 && first.isPrimary ? begin() : undefined;
    if (!size) return;
    picture.setPointerCapture(first.pointerId);
    /** @param {PointerEvent} event */
    const locate = ({ clientX, clientY }) => {
      const { left, top, width, height } = picture.getBoundingClientRect();
      const within = (/** @type {number} */ share, /** @type {number} */ side) =>
        Math.max(0, Math.min(side - 1, Math.round(share * side)));
      return {
        x: within((clientX - left) / width, size.width),
        y: within((clientY - top) / height, size.height),
      };
    };
    /** @param {PointerEvent} event */
    const markOf = (event) => {
      const [from, to] = [locate(first), locate(event)];
      const moved = Math.min(
        Math.abs(event.clientX - first.clientX),
        Math.abs(event.clientY - first.clientY),
      );
      const [x, y] = [Math.min(from.x, to.x), Math.min(from.y, to.y)];
      const box = { x, y, width: Math.abs(from.x - to.x) + 1, height: Math.abs(from.y - to.y) + 1 };
      return moved < LEAST_DRAG ? { point: from } : { box };
    };
    picture.onpointermove = (event) => showMark(picture, size, markOf(event));
    picture.onpointerup = picture.onpointercancel = (event) => {
      picture.onpointermove = picture.onpointerup = picture.onpointercancel = null;
      showMark(picture, size);
      end(event.type === "pointerup" ? markOf(event) : undefined);
    };
  };
}

/**
 * An arrow key moves the box, and with Shift resizes it. The first one puts a box in the middle.
 * @param {KeyboardEvent} event
 * @param {Size} size
 * @param {Box} [box]
 * @returns {Box | undefined} Nothing for another key.
 */
export function nudge({ key, shiftKey }, size, box) {
  const steps = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  if (!(key in steps)) return undefined;
  const unit = Math.ceil(Math.max(size.width, size.height) / 50);
  const [across, down] = steps[/** @type {keyof steps} */ (key)].map((step) => step * unit);
  /** @type {(start: number, length: number, step: number, side: number) => number[]} */
  const along = (start, length, step, side) =>
    shiftKey
      ? [start, Math.max(unit, Math.min(side - start, length + step))]
      : [Math.max(0, Math.min(side - length, start + step)), length];
  const from = box ?? {
    x: size.width >> 2,
    y: size.height >> 2,
    width: size.width >> 1,
    height: size.height >> 1,
  };
  const [x, width] = along(from.x, from.width, across, size.width);
  const [y, height] = along(from.y, from.height, down, size.height);
  return { x, y, width, height };
}
