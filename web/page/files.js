// Files that are dropped on the page, or chosen.

import { complain, element, showHint } from "./elements.js";

/** @typedef {{ path: string, file: File }} Given */

const MOST_BYTES = 512 * 2 ** 20;
const MOST_FILES = 5000;

/**
 * A file, or all that a folder holds but for what is hidden.
 * @param {FileSystemEntry} entry
 * @returns {AsyncGenerator<Given>}
 */
async function* filesIn(entry) {
  if (entry.isFile) {
    const file = await new Promise((...ends) => /** @type {FileSystemFileEntry} */ (entry).file(...ends));
    yield { path: entry.fullPath.slice(1), file };
    return;
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {FileSystemEntry[]} */
  let some;
  while ((some = await new Promise((...ends) => reader.readEntries(...ends))).length > 0) {
    for (const inner of some.filter(({ name }) => !name.startsWith("."))) yield* filesIn(inner);
  }
}

/** @param {DataTransfer} transfer */
async function dropped(transfer) {
  // The browser takes these away at the first `await`.
  const items = [...transfer.items].map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  /** @type {Given[]} */
  const all = [];
  for (const { entry, file } of items) {
    for await (const given of entry?.isDirectory ? filesIn(entry) : file ? [{ path: file.name, file }] : []) {
      if (all.push(given) > MOST_FILES) throw new Error(`That is more than the limit of ${MOST_FILES} files.`);
    }
  }
  return all;
}

/**
 * Drops are played in their order, and wait for the viewer if it is still loading.
 * @param {Promise<import("./jostle.js").Viewer>} coming
 */
export function acceptFiles(coming) {
  let last = Promise.resolve();

  /** @param {Given[]} all */
  async function play(all) {
    if (all.length === 0) return;
    if (all.reduce((bytes, { file }) => bytes + file.size, 0) > MOST_BYTES) {
      throw new Error(`These files are larger than the limit of ${MOST_BYTES / 2 ** 20} MiB.`);
    }
    const contents = await Promise.all(all.map(async ({ file }) => new Uint8Array(await file.arrayBuffer())));
    const earlier = (await coming).drop_files(all.map(({ path }) => path), contents);
    showHint(earlier.length > 0 ? `From an earlier drop: ${earlier.join(", ")}` : undefined);
  }

  /** @param {Promise<Given[]>} all */
  const queue = (all) => (last = Promise.all([all, last]).then(([all]) => play(all)).catch(complain));
  const chooser = /** @type {HTMLInputElement} */ (element("chooser"));
  chooser.onchange = () => {
    queue(Promise.resolve([...(chooser.files ?? [])].map((file) => ({ path: file.name, file }))));
    chooser.value = "";
  };
  // Or else the browser would leave the page, to show the file.
  for (const kind of ["dragover", "drop"]) addEventListener(kind, (event) => event.preventDefault());
  addEventListener("drop", ({ dataTransfer }) => dataTransfer && queue(dropped(dataTransfer)));
}
