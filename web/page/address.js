// The address keeps the scene and its size, and the browser's history has each that was played.

/** @typedef {{ scene?: string, bodies?: string, file?: string }} Place */

/** @type {string | undefined} The place that was last played, as JSON. */
let played;
/** Whether the address has changed by itself, and its scene has yet to come. */
let isAwaited = true;

/** @returns {Place} */
export function askedPlace() {
  const [scene, bodies] = ["scene", "bodies"].map((key) => new URLSearchParams(location.search).get(key)?.trim() || undefined);
  return { scene, bodies, file: history.state?.file };
}

/**
 * Takes note of a scene that has loaded, or that stays as another could not be.
 * @param {Place} place A file has no address.
 * @param {boolean} hasFailed
 */
export function keepInAddress(place, hasFailed) {
  if (JSON.stringify(place) === played && !(isAwaited && hasFailed)) return;
  const [address, asked] = [new URL(location.href), askedPlace()];
  // A later Back may have overtaken this scene.
  const isOvertaken = asked.scene && (asked.scene !== place.scene || (asked.bodies ?? place.bodies) !== place.bodies);
  if (isAwaited && played && !hasFailed && isOvertaken) return;
  for (const [key, value] of Object.entries({ scene: place.scene, bodies: place.bodies })) {
    if (value === undefined) address.searchParams.delete(key);
    else address.searchParams.set(key, value);
  }
  // Only the last dropped file is kept, so one entry does for a run of them.
  const isReplaced = isAwaited || (place.file !== undefined && asked.file !== undefined);
  history[isReplaced ? "replaceState" : "pushState"]({ file: place.file }, "", address);
  [played, isAwaited] = [JSON.stringify(place), false];
}

/** @param {(place: Place) => void} play It is called after Back and Forward. */
export function followHistory(play) {
  addEventListener("popstate", () => {
    const place = askedPlace();
    isAwaited = JSON.stringify(place) !== played;
    play(place);
  });
}
