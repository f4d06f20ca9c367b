// The dialog of one object: its threshold, size and data, its views and its counter-examples.

import { call, jpegUrl } from "./api.js";
import { ask, byId, find, inputById, make, tell } from "./dom.js";
import { refresh } from "./server.js";
import { exportObjects } from "./transfer.js";

const dialog = find("#details", HTMLDialogElement);
const rows = byId("data");

function addRow(key = "", value = "") {
  const remove = make(
    "button",
    { type: "button", className: "danger", ariaLabel: "Remove this entry" },
    "×",
  );
  const row = make(
    "li",
    {},
    make("input", { value: key, ariaLabel: "Key", placeholder: "Key" }),
    // An input would drop the line breaks of a value that another client set.
    make("textarea", { value, ariaLabel: "Value", placeholder: "Value", rows: 1 }),
    remove,
  );
  remove.onclick = () => {
    row.remove();
    byId("add-data").focus();
  };
  rows.append(row);
  return row;
}

/**
 * Sends only what was changed here, so that another user's change stays.
 * @param {string} label
 * @param {Properties} before
 */
async function save(label, before) {
  const entries = [...rows.children]
    .map((row) => [
      find("input", HTMLInputElement, row).value,
      find("textarea", HTMLTextAreaElement, row).value,
    ])
    .filter(([key, value]) => key || value);
  const data = new Map(/** @type {[string, string][]} */ (entries));
  if (data.size < entries.length) throw new Error("Two entries have the same key.");
  const [threshold, size] = ["threshold", "size"].map((id) => inputById(id).value);
  const changed = (/** @type {string} */ text, /** @type {number | undefined} */ old) =>
    text && Number(text) !== old ? Number(text) : undefined;
  const request = {
    label,
    set: {
      threshold: changed(threshold, before.threshold),
      sizeMeters: changed(size, before.sizeMeters),
      data: Object.fromEntries([...data].filter(([key, value]) => before.data[key] !== value)),
    },
    clearThreshold: !threshold && before.threshold !== undefined,
    clearSize: !size && before.sizeMeters !== undefined,
    clearKeys: Object.keys(before.data).filter((key) => !data.has(key)),
  };
  await call("update", {}, { body: JSON.stringify(request) });
  tell(`The settings of “${label}” are stored.`);
}

/**
 * @param {string} label
 * @param {"view" | "other"} kind
 * @param {StoredPicture} picture
 * @param {number} index
 */
function makeTile(label, kind, { id, turnDegrees, thumbnailJpeg }, index) {
  const title = `${kind === "view" ? "view" : "counter-example"} ${index + 1}`;
  const remove = make(
    "button",
    { type: "button", className: "danger", ariaLabel: `Delete ${title}` },
    "×",
  );
  const caption = turnDegrees === undefined ? `${index + 1}` : `${Math.round(turnDegrees)}°`;
  const tile = make(
    "li",
    {},
    make("img", { src: jpegUrl(thumbnailJpeg), alt: title }),
    caption,
    remove,
  );
  remove.onclick = async () => {
    const last = kind === "view" && tile.parentElement?.children.length === 1;
    byId("confirm-text").textContent = last
      ? "It is the last one, so the object goes too, with its data and counter-examples."
      : "This cannot be undone.";
    const question = `Delete ${title} of “${label}”?`;
    if (!(await ask("confirm", question, () => call("delete", { label, [kind]: id })))) return;
    const neighbor = tile.nextElementSibling ?? tile.previousElementSibling;
    tile.remove();
    (neighbor?.querySelector("button") ?? byId("details-close")).focus();
    await refresh();
    if (!last) return;
    dialog.close();
    tell(`“${label}” is deleted.`);
  };
  return tile;
}

/** @param {string} label */
export async function showDetails(label) {
  const { views, counterExamples, properties } = /** @type {ObjectDetails} */ (
    await call("object", { label })
  );
  inputById("threshold").value = `${properties.threshold ?? ""}`;
  inputById("size").value = `${properties.sizeMeters ?? ""}`;
  rows.replaceChildren();
  for (const key of Object.keys(properties.data).sort()) addRow(key, properties.data[key]);
  byId("view-list").replaceChildren(...views.map((view, i) => makeTile(label, "view", view, i)));
  byId("other-list").replaceChildren(
    ...counterExamples.map((other, i) => makeTile(label, "other", other, i)),
  );
  await ask("details", label, (value) =>
    value === "save" ? save(label, properties) : exportObjects(label),
  );
}

byId("add-data").onclick = () => find("input", HTMLInputElement, addRow()).focus();
