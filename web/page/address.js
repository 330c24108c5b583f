// The address keeps the scene and its size.

export const DEMO = "wrecking-ball";

export function askedScene() {
  return new URLSearchParams(location.search).get("scene")?.trim() || DEMO;
}

export function askedBodies() {
  const text = new URLSearchParams(location.search).get("bodies")?.trim();
  if (!text) return undefined;
  const isGrouped = /^\d{1,3}([,_ ]\d{3})+$/.test(text);
  const bodies = Number(isGrouped ? text.replace(/\D/g, "") : text);
  // "1.000" is one to some, and a thousand to others.
  if (!Number.isInteger(bodies) || bodies < 1 || /\.\d{3}$/.test(text)) {
    throw new Error(`\`bodies\` in the address must be a whole number from 1 up, not "${text}"`);
  }
  return Math.min(bodies, 2 ** 32 - 1);
}

/**
 * @param {string | undefined} scene A file has no address.
 * @param {number | undefined} bodies
 */
export function keepInAddress(scene, bodies) {
  const address = new URL(location.href);
  for (const [key, value] of Object.entries({ scene, bodies })) {
    if (value === undefined) address.searchParams.delete(key);
    else address.searchParams.set(key, String(value));
  }
  if (address.href !== location.href) history.replaceState(null, "", address);
}
