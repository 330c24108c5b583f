// Scene files that are dropped on the page, or chosen.

import { causeOf, element, showProblem } from "./elements.js";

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
 * A lone TOML file wins over JSON files, which are as often notes or reports.
 * @param {string[]} paths
 */
function sceneAmong(paths) {
  const scenes = [/\.toml$/i, /(?<!-metadata)\.json$/i].map((kind) => paths.filter((path) => kind.test(path)));
  const [scene, other] = scenes.find((some) => some.length > 0) ?? [];
  if (other) throw new Error(`Both ${scene} and ${other} could be the scene. Now drop the one to play, alone.`);
  return scene;
}

/**
 * Files add up, so a mesh that was forgotten can follow its scene.
 * @param {import("./jostle.js").Viewer} viewer
 */
export function acceptFiles(viewer) {
  /** @type {string | undefined} */
  let scene;

  /** @param {Given[]} all */
  async function play(all) {
    if (all.length === 0) return;
    if (all.reduce((bytes, { file }) => bytes + file.size, 0) > MOST_BYTES) {
      throw new Error(`These files are larger than the limit of ${MOST_BYTES / 2 ** 20} MiB.`);
    }
    for (const { path, file } of all) viewer.add_file(path, new Uint8Array(await file.arrayBuffer()));
    scene = sceneAmong(all.map(({ path }) => path)) ?? scene;
    if (scene === undefined) throw new Error("None of these is a scene. Add its .toml or .json file.");
    viewer.play_file(scene);
  }

  /** @param {unknown} error */
  const complain = (error) => showProblem(causeOf(error));
  const chooser = /** @type {HTMLInputElement} */ (element("chooser"));
  element("open").onclick = () => chooser.click();
  chooser.onchange = () => {
    play([...(chooser.files ?? [])].map((file) => ({ path: file.name, file }))).catch(complain);
    chooser.value = "";
  };
  addEventListener("drop", ({ dataTransfer }) => dataTransfer && dropped(dataTransfer).then(play).catch(complain));
}
