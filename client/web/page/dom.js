// Small steps that every view takes. Text only ever goes in as text.

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} kind
 * @param {ParentNode} within
 * @returns {T}
 */
export function find(selector, kind, within = document) {
  const element = within.querySelector(selector);
  if (element instanceof kind) return element;
  throw new Error(`the page has no ${selector}`);
}

/** @param {string} id */
export const byId = (id) => find(`#${id}`, HTMLElement);

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** @param {HTMLCanvasElement} canvas */
export const contextOf = (canvas) =>
  /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

/** @param {string} id */
export const inputById = (id) => find(`#${id}`, HTMLInputElement);

/**
 * Changes only what differs, so that a screen reader does not say it again.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Moves as few as it can, so that the focus and the scroll position stay.
 * @param {Element} parent
 * @param {Element[]} wanted
 */
export function setChildren(parent, wanted) {
  const kept = new Set(wanted);
  for (const child of [...parent.children]) if (!kept.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of wanted) {
    if (child === next) next = next.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}

/**
 * Opens a dialog, and gives the value of the button that closed it, or "". A button with a value
 * first runs `act`. If that fails, the dialog stays open and shows why.
 * @param {string} id
 * @param {string} title
 * @param {(value: string) => unknown} [act]
 * @returns {Promise<string>}
 */
export function ask(id, title, act) {
  const dialog = find(`#${id}`, HTMLDialogElement);
  const error = find(".error", HTMLElement, dialog);
  byId(`${id}-title`).textContent = title;
  dialog.returnValue = error.textContent = "";
  dialog.ariaBusy = "false";
  dialog.onsubmit = async (event) => {
    const { value } = /** @type {HTMLButtonElement} */ (event.submitter);
    if (!value || !act) return;
    event.preventDefault();
    if (dialog.ariaBusy === "true") return;
    [dialog.ariaBusy, error.textContent] = ["true", ""];
    try {
      await act(value);
      dialog.close(value);
    } catch (failure) {
      error.textContent = sentence(failure);
      error.scrollIntoView({ block: "nearest" });
      if (!dialog.open) tell(sentence(failure), "error");
    }
    dialog.ariaBusy = "false";
  };
  dialog.showModal();
  dialog.scrollTop = 0; // The focus on its last button has scrolled it.
  return new Promise((resolve) => {
    dialog.onclose = () => dialog.open || resolve(dialog.returnValue);
  });
}

const TOAST_MS = 8000;
let toastTimer = 0;

/**
 * Says something at the foot of the window. Good news goes by itself.
 * @param {string} text Empty to say nothing.
 * @param {"done" | "busy" | "error"} kind
 */
export function tell(text, kind = "done") {
  clearTimeout(toastTimer);
  byId("toast").dataset.kind = text && kind;
  setText(byId("toast-text"), text);
  if (text && kind === "done") toastTimer = setTimeout(() => tell(""), TOAST_MS);
}

/** Compares as people do: "box 2" before "Box 10". */
export const byName = new Intl.Collator(undefined, { numeric: true }).compare;

/**
 * Rejects as soon as the signal is aborted.
 * @param {number} milliseconds
 * @param {AbortSignal} [signal]
 */
export async function sleep(milliseconds, signal) {
  signal?.throwIfAborted();
  await new Promise((resolve) => {
    const end = () => resolve(signal?.removeEventListener("abort", end));
    signal?.addEventListener("abort", end);
    setTimeout(end, milliseconds);
  });
  signal?.throwIfAborted();
}

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {unknown} error */
export function sentence(error) {
  const text = error instanceof Error ? error.message : String(error);
  return text
    .replace(/^[a-z](?=[a-z]*[ ,])/, (first) => first.toUpperCase())
    .replace(/[^.?]$/, "$&.");
}

const PALETTE = ["#5ee6a8", "#6cc8ff", "#ffc05c", "#f5a3ff", "#f2ee6b", "#ff9d8f"];

/** @param {string} label */
export const colorOf = (label) =>
  PALETTE[new TextEncoder().encode(label).reduce((sum, byte) => sum + byte, 0) % PALETTE.length];
