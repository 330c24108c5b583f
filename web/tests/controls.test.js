// The keys, the pointer, the panel and the history, on a desktop. The page is mostly paused, to be quick.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, afterEach, before, test } from "node:test";

import { drop, eventually, frames, inProject, launch, press, screenshot, seen, shows, states, step } from "./support.js";

const CAMERA = "camera = { eye = [0, 2, 9], target = [0, 1, 0] }\n";
const CUBE = '[[bodies]]\nshape = "box"\nhalf_extents = [0.5, 0.5, 0.5]\ncolour = "#0000ff"\n';
const FLOOR = '[[bodies]]\nkind = "static"\nshape = "box"\nhalf_extents = [9, 1, 9]\nposition = [0, -1, 0]\n';
const [RED, GREEN, BLUE] = [0, 1, 2];
/** The part of the canvas that the panel and the list of keys leave free. */
const MIDDLE = { x: 290, y: 0, width: 400, height: 480 };
/** Where the panel has these for a file, pixels. */
const [GRAVITY_Y, RESTORE_Y] = [91, 211];

let site, page;
before(async () => {
  site = await launch();
  page = await site.open("?scene=pyramid&bodies=3");
  await page.click("#pause");
  await shows(page, "#status", "paused");
});
after(() => site.close());
afterEach(() => assert.deepEqual(page.faults.splice(0), []));

const cube = () => seen(page, BLUE, MIDDLE);
const tabs = (count) => press(page, ...Array(count).fill("Tab"));

async function play(name, text) {
  await drop(page, { [name]: text });
  await shows(page, "#status", new RegExp(`^${name}, .* step 0,`));
  await page.locator("canvas").focus();
}

test("Back and Forward go through the scenes and sizes that were played", async () => {
  await page.fill("#size", "6");
  await page.keyboard.press("Enter");
  await shows(page, "#status", "pyramid, 7 bodies");
  await play("cube.toml", CUBE);
  const turns = [["goBack", "pyramid, 7"], ["goBack", "pyramid, 4"], ["goForward", "pyramid, 7"], ["goForward", "cube.toml"]];
  for (const [turn, status] of [...turns, turns[0]]) {
    await page[turn]();
    await shows(page, "#status", status);
  }
  assert.match(page.url(), /scene=pyramid&bodies=6$/);
});

test("the panel is reached by Tab, reads a size as people type it, and lets the focus out", async () => {
  const type = async (text) => {
    await page.locator("canvas").focus();
    await tabs(3);
    await press(page, ...text, "Enter");
  };
  await type("1,000");
  await shows(page, "#status", "pyramid, 1,001 bodies");
  for (let mistakes = 0; mistakes < 2; mistakes++) {
    await type("3e10");
    await shows(page, "#cause", "is 30000000000, and this adapter holds");
    await page.click("#dismiss");
  }
  await type("3");
  await shows(page, "#status", "pyramid, 4 bodies");
  await press(page, "Tab", "Shift+Tab");
  assert.equal(await page.evaluate(() => document.activeElement.id), "panel");
});

test("the keys answer wherever the focus is", async () => {
  const dismiss = () => drop(page, { "a.png": "?" }).then(() => page.click("#dismiss"));
  const leavings = [dismiss, () => page.click("#status"), () => page.locator("#save").focus(), () => page.click("#reset").then(() => tabs(1))];
  for (const leave of leavings) {
    await leave();
    await press(page, "r");
    await shows(page, "#status", "4 bodies, step 0, paused");
    await press(page, "t");
    await shows(page, "#status", "5 bodies");
    await page.keyboard.press("r");
    await page.keyboard.press("Space");
    await shows(page, "#pause", "Pause");
    await page.keyboard.press("Space");
    await shows(page, "#pause", "Play");
  }
  await press(page, "Escape");
});

test("the list of scenes scrolls to its last, and turns during a load add up", async () => {
  await page.mouse.click(120, 28);
  await frames(page);
  await screenshot(page, "list");
  await page.mouse.move(120, 300);
  await page.mouse.wheel(0, 2000);
  await press(page, "Shift", "Shift", "Shift");
  await page.mouse.click(120, 425);
  await shows(page, "#status", /^pyramid, 466 bodies/);
  for (let turns = 0; turns < 3; turns++) await page.keyboard.press("ArrowLeft");
  await shows(page, "#status", /^box-pile/);
});

test("a file's own gravity wins over the slider's, to which there is a way back", async () => {
  const gravity = async () => {
    await press(page, "r");
    await shows(page, "#status", "step 0,");
    await step(page, 1);
    return Math.round(-60 * (await states(page))[0].vy);
  };
  // To the slider's end, which lies beyond the scene's own value.
  const slide = async () => {
    await page.mouse.move(60, GRAVITY_Y);
    await page.mouse.down();
    await frames(page);
    await page.mouse.move(250, GRAVITY_Y);
    await frames(page);
    await page.mouse.up();
    await frames(page);
  };
  await play("fall.toml", `settings.gravity = [0, -90, 0]\n${CUBE}`);
  await slide();
  assert.equal(await gravity(), 180);
  await screenshot(page, "tweaked");
  await page.mouse.click(100, RESTORE_Y);
  assert.equal(await gravity(), 90);
  await slide();
  assert.equal(await gravity(), 180);
  await play("fall.toml", `settings.gravity = [0, -3, 0]\n${CUBE}`);
  assert.equal(await gravity(), 3);
});

test("a pause shows speeds, loads and contacts", async () => {
  await play("press.toml", `${CAMERA}${FLOOR}${CUBE}position = [0, 0.5, 0]\n${CUBE}position = [0, 1.5, 0]\ndensity = 130000\n`);
  await step(page, 4);
  const reddens = async (...keys) => {
    await eventually(() => seen(page, RED, MIDDLE), ({ count }) => count === 0);
    await press(page, ...keys);
    await eventually(() => seen(page, RED, MIDDLE), ({ count }) => count > 20);
  };
  await reddens("o");
  await press(page, "o", "c");
  await reddens("c", "c");
  await screenshot(page, "loads");
  await press(page, "c", "c", "c");
  await play("fast.toml", `${CAMERA}${CUBE}linear_velocity = [0, 0, -12]`);
  await eventually(() => seen(page, RED, MIDDLE), ({ count }) => count > 2000);
  await step(page, 1);
  await eventually(() => seen(page, RED, MIDDLE), ({ count }) => count > 2000);
  await press(page, "c", "c", "c", "c");
});

test("a drag moves only its body, however slow the answer is", async () => {
  await play("drag.toml", `${CAMERA}${CUBE}position = [0, 1, 0]\n${CUBE.replace("0000ff", "00ff00")}position = [2, 3, -6]\nkind = "static"`);
  const mark = await eventually(() => seen(page, GREEN, MIDDLE), ({ count }) => count > 100);
  await page.evaluate(() => {
    const own = GPUBuffer.prototype.mapAsync;
    const gate = new Promise((resolve) => (window.answer = () => resolve(void (GPUBuffer.prototype.mapAsync = own))));
    GPUBuffer.prototype.mapAsync = function (...words) {
      return own.apply(this, words).then(() => gate);
    };
  });
  await page.mouse.move(450, 260);
  await page.mouse.down();
  await page.waitForTimeout(400);
  await page.mouse.move(380, 330, { steps: 3 });
  await frames(page);
  assert.deepEqual(await seen(page, GREEN, MIDDLE), mark);
  await page.mouse.up();
  await page.evaluate(() => window.answer());
  await eventually(() => states(page), ([{ x }]) => x < -0.5);
  assert.deepEqual(await seen(page, GREEN, MIDDLE), mark);
});

test("a pinch on a trackpad zooms the camera, and not the page", async () => {
  await play("zoom.toml", `${CAMERA}${CUBE}position = [0, 1, 0]`);
  let last = await eventually(cube, ({ count, left }) => count > 100 && left > 100);
  const pinches = {
    chromium: () => [new WheelEvent("wheel", { deltaY: -20, ctrlKey: true, cancelable: true, bubbles: true })],
    safari: () => [["gesturestart", 1], ["gesturechange", 1.25]].map(([type, scale]) => Object.assign(new Event(type, { cancelable: true }), { scale })),
  };
  for (const pinch of Object.values(pinches)) {
    const zoomsPage = await page.evaluate(`(${pinch})().some((event) => document.querySelector("canvas").dispatchEvent(event))`);
    assert.equal(zoomsPage, false);
    last = await eventually(cube, ({ count }) => count > 1.4 * last.count);
  }
});

test("Fit leaves out a thrown ball, and the ball suits the scene's bodies", async () => {
  await play("fit.toml", `camera = { eye = [0, 2, 90], target = [0, 1, 0] }\n${CUBE}`);
  await page.mouse.move(600, 60);
  await press(page, "t", "f");
  await eventually(cube, ({ count }) => count > 5000);
  await play("conveyor.toml", readFileSync(inProject("scenes/conveyor.toml")));
  await press(page, "t");
  await shows(page, "#status", "5 bodies");
  const { mass, radius } = (await states(page)).find((row) => row.shape === 0);
  assert.ok(mass > 20 && mass < 500 && radius < 1, `${mass} kg, ${radius} m`);
});
