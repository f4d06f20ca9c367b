// The enrolled objects: their pictures and views, and renaming and deleting them.

import { call, jpegUrl } from "./api.js";
import { ask, byId, counted, find, make, sentence } from "./dom.js";
import { failure, gallery, refreshGallery } from "./gallery.js";
import { teachMoreOf } from "./teach.js";

/**
 * @param {string} label
 * @returns {Promise<ObjectViews>}
 */
const viewsOf = (label) => call("object", { label });

/** @param {() => Promise<unknown>} action */
async function attempt(action) {
  byId("objects-error").textContent = "";
  try {
    await action();
    await refreshGallery();
    if (document.activeElement === document.body) find("nav [aria-current]", HTMLElement).focus();
  } catch (error) {
    byId("objects-error").textContent = sentence(error);
  }
}

// Only the cards that are scrolled into view fetch a picture.
const thumbnails = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    thumbnails.unobserve(target);
    viewsOf(find("h2", HTMLElement, target).textContent ?? "").then(
      ({ views }) => (find("img", HTMLImageElement, target).src = jpegUrl(views[0].thumbnailJpeg)),
      () => {}, // It was deleted meanwhile, or the role may not see pictures.
    );
  }
});

/** @param {string} label */
async function showViews(label) {
  const entries = (await viewsOf(label)).views.map(({ id, turnDegrees, thumbnailJpeg }, index) => {
    const title = `view ${index + 1}`;
    const remove = make(
      "button",
      { type: "button", className: "danger", ariaLabel: `Delete ${title}` },
      "×",
    );
    const caption = turnDegrees === undefined ? `${index + 1}` : `${Math.round(turnDegrees)}°`;
    const entry = make(
      "li",
      {},
      make("img", { src: jpegUrl(thumbnailJpeg), alt: title }),
      caption,
      remove,
    );
    remove.onclick = () =>
      attempt(async () => {
        if (!(await ask("confirm", `Delete ${title} of “${label}”?`))) return;
        await call("delete", { label, view: id });
        entry.remove();
      });
    return entry;
  });
  byId("view-list").replaceChildren(...entries);
  await ask("views", label);
}

/** @param {string} label */
async function rename(label) {
  const input = find("#new-name", HTMLInputElement);
  input.value = label;
  const answer = ask("rename", `Rename “${label}”`);
  input.select();
  if (await answer) await call("rename", { label, to: input.value.trim() });
}

/** @param {string} label */
async function remove(label) {
  if (await ask("confirm", `Delete “${label}”?`)) await call("delete", { label });
}

/** @param {{label: string, views: number}} object */
function makeCard({ label, views }) {
  const card = find(
    "li",
    HTMLElement,
    document.importNode(find("#object-card", HTMLTemplateElement).content, true),
  );
  find("h2", HTMLElement, card).textContent = label;
  find("[data-action=views]", HTMLElement, card).textContent = counted(views, "view");
  const actions = { views: showViews, add: teachMoreOf, rename, delete: remove };
  for (const [key, action] of Object.entries(actions)) {
    find(`[data-action=${key}]`, HTMLElement, card).onclick = () =>
      attempt(async () => action(label));
  }
  thumbnails.observe(card);
  return card;
}

document.addEventListener("gallerychange", () => {
  thumbnails.disconnect();
  byId("objects").replaceChildren(...(gallery?.objects.map(makeCard) ?? []));
  byId("no-objects").hidden = gallery?.objects.length !== 0;
  byId("objects-error").textContent = gallery ? "" : sentence(failure);
});
