// Files that are opened or dropped. `ventral web` holds and decodes them, so the page shows any
// that Ventral reads, and just as Ventral reads them.

import { call, post } from "./api.js";
import { byName } from "./dom.js";

const MOST_BYTES = 2 ** 30;
const MOST_FILES = 500;
const MEDIA =
  /\.(jpe?g|png|webp|bmp|tiff?|hei[cf]|avif|mp4|m4v|mov|3gp|mkv|webm|avi|mts|mpe?g|ogv|y4m)$/i;

/** @type {WeakMap<File, string>} */
const ids = new WeakMap();

/** @param {File[]} files */
export function checkLimits(files) {
  if (files.length > MOST_FILES) throw new Error(`that is more than ${MOST_FILES} files`);
  if (files.reduce((sum, file) => sum + file.size, 0) > MOST_BYTES)
    throw new Error("that is more than 1 GiB");
}

/**
 * Hands the file over unless `ventral web` has it, and gives its id there.
 * @param {File} file
 * @param {AbortSignal} [signal]
 */
export async function hold(file, signal) {
  checkLimits([file]);
  const id = ids.get(file) ?? crypto.randomUUID();
  const held = ids.has(file) && (await call("held", { file: id }, { signal }).catch(() => false));
  if (held) return id;
  // A request would fail on it too, but as if ventral web had stopped.
  await file
    .slice(0, 1)
    .arrayBuffer()
    .catch(() => {
      throw new Error(`${file.name} cannot be read: it has changed or gone since it was opened`);
    });
  await call("hold", { file: id, name: file.name }, { body: file, signal });
  ids.set(file, id);
  return id;
}

/**
 * @param {string} file The id.
 * @param {number} frame Past the end, it gives the first.
 * @param {AbortSignal} [signal]
 */
export async function readPicture(file, frame, signal) {
  const response = await post("picture", { file, frame: `${frame}` }, { signal });
  return {
    jpeg: await response.blob(),
    frame: Number(response.headers.get("X-Frame")),
    rate: Number(response.headers.get("X-Frames-Per-Second")),
  };
}

/** @param {File} file Of a folder, which can hold anything. */
export const isMedia = (file) => MEDIA.test(file.name) && !file.name.startsWith(".");

/** @param {File[]} files */
export const inOrder = (files) => files.toSorted((a, b) => byName(a.name, b.name));

/**
 * @param {FileSystemDirectoryEntry} folder
 * @returns {Promise<File[]>}
 */
async function readFolder(folder) {
  const reader = folder.createReader();
  /** @returns {Promise<FileSystemEntry[]>} */
  const more = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  const files = [];
  for (let entries; (entries = await more()).length > 0;) {
    for (const entry of /** @type {FileSystemFileEntry[]} */ (entries.filter((e) => e.isFile)))
      files.push(await new Promise((resolve, reject) => entry.file(resolve, reject)));
  }
  return files.filter(isMedia);
}

/**
 * The files of a drop, with those directly in any folder.
 * @param {DataTransfer} transfer
 */
export async function readDrop(transfer) {
  const parts = [...transfer.items]
    .filter((item) => item.kind === "file")
    .map((item) => {
      const entry = item.webkitGetAsEntry();
      return entry?.isDirectory
        ? readFolder(/** @type {FileSystemDirectoryEntry} */ (entry))
        : [/** @type {File} */ (item.getAsFile())];
    });
  return (await Promise.all(parts)).flat();
}
