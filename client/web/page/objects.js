// The enrolled objects: finding, renaming and deleting them.

import { call, jpegUrl } from "./api.js";
import { showDetails } from "./details.js";
import {
  ask,
  byId,
  byName,
  counted,
  find,
  inputById,
  sentence,
  setChildren,
  setText,
  tell,
} from "./dom.js";
import { failure, known, objects, refresh } from "./server.js";
import { teachMoreOf } from "./teach.js";

const search = inputById("search");
/** @type {Map<string, HTMLElement>} By label. They stay, and so do the focus and the scroll. */
let cards = new Map();
/** @type {Set<Element>} Those in sight that lack their picture. */
const unpictured = new Set();
let fetching = false;

// One at a time: a browser has six connections, and the page needs them.
async function fetchThumbnails() {
  if (fetching) return;
  fetching = true;
  for (const card of unpictured) {
    unpictured.delete(card);
    const label = find("h2", HTMLElement, card).textContent ?? "";
    const object = await call("object", { label, brief: "1" }).catch(() => undefined);
    if (!object) continue; // It has gone, or the server has.
    find("img", HTMLImageElement, card).src = jpegUrl(object.views[0].thumbnailJpeg);
    sight.unobserve(card);
  }
  fetching = false;
}

const sight = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (isIntersecting) unpictured.add(target);
    else unpictured.delete(target);
  }
  fetchThumbnails();
});

/** @param {string} label */
async function rename(label) {
  const input = inputById("new-name");
  input.value = label;
  const answer = ask("rename", `Rename “${label}”`, () =>
    call("rename", { label, to: input.value }),
  );
  input.select();
  if (!(await answer)) return;
  const before = new Set(cards.keys());
  await refresh();
  const renamed = [...cards.keys()].find((other) => !before.has(other)) ?? label;
  tell(`“${label}” is now “${renamed}”.`);
  if (cards.get(renamed)?.isConnected)
    button(cards.get(renamed), "rename").focus({ preventScroll: true });
  else search.focus({ preventScroll: true });
}

/** @param {string} label */
async function remove(label) {
  byId("confirm-text").textContent = "Its views, data and counter-examples go too, for good.";
  const card = cards.get(label);
  const neighbor = card?.nextElementSibling ?? card?.previousElementSibling;
  if (!(await ask("confirm", `Delete “${label}”?`, () => call("delete", { label })))) return;
  await refresh();
  tell(`“${label}” is deleted.`);
  const next = neighbor?.isConnected
    ? button(neighbor, "views")
    : find("nav [aria-current]", HTMLElement);
  next.focus({ preventScroll: true });
}

/**
 * @param {Element | undefined} card
 * @param {string} action
 */
const button = (card, action) => find(`[data-action=${action}]`, HTMLElement, card);

/** @param {string} label */
function makeCard(label) {
  const template = find("#object-card", HTMLTemplateElement);
  const card = find("li", HTMLElement, document.importNode(template.content, true));
  find("h2", HTMLElement, card).textContent = label;
  const actions = { views: showDetails, add: teachMoreOf, rename, delete: remove };
  for (const [key, action] of Object.entries(actions)) {
    button(card, key).onclick = async () => {
      try {
        await action(label);
      } catch (error) {
        tell(sentence(error), "error");
      }
    };
  }
  return card;
}

/** @param {string} text */
const fold = (text) =>
  text
    .normalize("NFKD")
    .replace(/\p{Diacritic}/gu, "")
    .toLowerCase();

function showCards() {
  const words = fold(search.value).split(/\s+/);
  const matching = [...cards].filter(([label]) =>
    words.every((word) => fold(label).includes(word)),
  );
  setChildren(
    byId("objects"),
    matching.map(([, card]) => card),
  );
  const all = counted(cards.size, "object");
  setText(
    byId("object-count"),
    matching.length < cards.size ? `${matching.length} of ${all}` : all,
  );
  byId("no-match").hidden = matching.length > 0 || cards.size === 0;
}

search.oninput = showCards;
document.addEventListener("serverchange", () => {
  const before = cards;
  cards = new Map();
  sight.disconnect();
  for (const { label, views } of objects.toSorted((a, b) => byName(a.label, b.label))) {
    const card = before.get(label) ?? makeCard(label);
    const count = counted(views, "view");
    const changed = button(card, "views").textContent !== count;
    if (changed || !find("img", HTMLImageElement, card).src) sight.observe(card);
    setText(button(card, "views"), count);
    cards.set(label, card);
  }
  showCards();
  byId("no-objects").hidden = !known || Boolean(failure) || objects.length > 0;
  byId("library").classList.toggle("stale", Boolean(failure));
  const last = objects.length > 0 ? " These are its objects as last seen." : "";
  setText(byId("objects-error"), failure ? sentence(failure) + last : "");
});
