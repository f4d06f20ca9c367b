// Export files, to and from the user's disk.

import { follow, post } from "./api.js";
import { byId, counted, inputById, make, sentence, tell } from "./dom.js";
import { hold } from "./files.js";
import { refresh } from "./server.js";

const DOWNLOAD_MS = 60_000; // The browser has taken the file by then.

/** @param {string} [label] The default is all. */
export async function exportObjects(label) {
  const response = await post("export", label === undefined ? {} : { label });
  const href = URL.createObjectURL(await response.blob());
  make("a", { href, download: `${label ?? "objects"}.ventral` }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
  const damaged = Number(response.headers.get("X-Damaged-Views"));
  if (damaged > 0) tell(`Exported, without ${counted(damaged, "damaged view")}.`, "error");
  else tell("Exported.");
}

/** @param {File} file */
async function importObjects(file) {
  let [stored, had] = [0, 0];
  const troubles = [];
  try {
    tell(`Importing ${file.name}`, "busy");
    for await (const batch of follow("import", { file: await hold(file) }, {})) {
      for (const { viewsTotal, repeated, leftOut } of /** @type {Receipt[]} */ (batch)) {
        if (repeated) had++;
        else if (viewsTotal > 0) stored++;
        troubles.push(...leftOut.map(sentence));
      }
      tell(`Importing ${file.name}: ${counted(stored + had, "object")} so far`, "busy");
    }
  } catch (error) {
    troubles.unshift(sentence(error));
  }
  await refresh();
  const words = [
    ...troubles.slice(0, 3),
    troubles.length > 3 ? `And ${troubles.length - 3} more.` : "",
    stored > 0 ? `Imported ${counted(stored, "object")}.` : "Nothing was stored.",
    had > 0 ? `The server had ${counted(had, "object")} of this file already.` : "",
  ];
  tell(words.filter(Boolean).join(" "), troubles.length > 0 ? "error" : "done");
}

const picker = inputById("import-file");
byId("import").onclick = () => picker.click();
picker.onchange = () => {
  if (picker.files?.[0]) importObjects(picker.files[0]);
  picker.value = "";
};
byId("export").onclick = () => {
  tell("Exporting", "busy");
  exportObjects().catch((error) => tell(sentence(error), "error"));
};
