import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { after, afterEach, before, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";

import { SITE, advance, downloaded, drop, frames, launch, screenshot, seen, send, shows, states, step, stepOf } from "./support.js";

const SCENE = `[settings]
overlap_limit = 0.05

[[bodies]]
kind = "static"
shape = "mesh"
file = "meshes/deck.obj"
wall_map = true

[[bodies]]
shape = "sphere"
radius = 0.5
table = "balls.csv"

[[bodies]]
shape = "sphere"
radius = 0.25
position = [6, 0, 0]
emit = { rate = 30, half_extents = [1, 0.5, 1] }

[[bodies]]
sink = true
shape = "plane"
position = [0, -1, 0]
`;
const DECK = "v -3 0 -3\nv -3 0 3\nv 3 0 3\nv 3 0 -3\nf 1 2 3 4\n";

let site, page;
before(async () => (site = await launch()));
after(() => site.close());
afterEach(() => assert.deepEqual(page?.faults.splice(0) ?? [], []));

async function open(...how) {
  await page?.close();
  page = await site.open(...how);
}

test("what a visitor fetches is under 4 MB, compressed", () => {
  const names = readdirSync(SITE).filter((name) => name !== "demo.gif");
  const bytes = names.reduce((sum, name) => sum + gzipSync(readFileSync(`${SITE}/${name}`)).length, 0);
  assert.ok(names.includes("jostle_bg.wasm") && bytes < 4e6, `${bytes} bytes`);
});

test("a browser with no WebGPU gets an explanation and a picture", async () => {
  await open("", { before: () => delete Navigator.prototype.gpu });
  await shows(page, "#reason", "does not have WebGPU");
  await page.waitForFunction(() => document.querySelector("img").naturalWidth > 0);
  await screenshot(page, "no-webgpu");
});

test("a script that fails to load is named as the cause", async () => {
  for (const fail of [(route) => route.abort(), (route) => route.fulfill({ contentType: "text/javascript", body: "cut (" })]) {
    await open("", { routes: { "**/jostle.js": fail } });
    await shows(page, "#cause", "failed to load");
    assert.ok((await page.isVisible("#restart")) && (await page.isHidden("#busy")) && page.faults.splice(0).length > 0);
  }
});

test("the opening scene is sized by timing the GPU", async () => {
  await open("");
  await page.waitForURL(/scene=collapse&bodies=\d+$/);
  const { kernel, task } = (await page.evaluate(() => window.compiled)).find(({ kernel }) => kernel === "narrowphase/boxes");
  assert.equal(task, "Loading the scene", `${kernel} should be compiled for the timing`);
});

describe("on a desktop", () => {
  const top = (rows) => Math.max(...rows.filter((row) => row.shape === 1).map((row) => row.y));

  test("a pyramid stands, with only its own kernels compiled", async () => {
    await open("?scene=Pyramid&bodies=15");
    await advance(page, 45);
    const rows = await states(page);
    assert.ok(rows.length === 15 && Math.abs(top(rows) - 4.5) < 0.02, `${rows.length} up to ${top(rows)}`);
    assert.match(page.url(), /\?scene=pyramid&bodies=15$/);
    const compiled = await page.evaluate(() => window.compiled);
    assert.deepEqual(compiled.filter(({ kernel }) => /joint|convex|articulation|spheres|BALLS|rays/.test(kernel)), []);
    assert.equal(compiled.find(({ kernel }) => kernel === "narrowphase/boxes").task, "Compiling kernels");
    await screenshot(page, "pyramid");
  });

  test("a thrown ball knocks it over", async () => {
    await page.mouse.move(450, 230);
    await page.keyboard.press("t");
    await advance(page, 90);
    await screenshot(page, "knocked-over");
    const rows = await states(page);
    assert.ok(rows.length === 16 && top(rows) < 4, `${rows.length} up to ${top(rows)}`);
  });

  test("a cube follows the pointer", async () => {
    await page.click("#pause");
    await page.click("#reset");
    await shows(page, "#status", "step 0, paused");
    await page.mouse.move(450, 260);
    await page.mouse.down();
    await page.waitForFunction(() => document.querySelector("canvas").getAttribute("alt").includes("holding"));
    await page.mouse.move(450, 10);
    await page.mouse.up();
    await page.click("#pause");
    await advance(page, 2);
    assert.ok(top(await states(page)) > 5);
  });

  test("a screenshot and a saved world can be downloaded", async () => {
    assert.equal(String((await downloaded(page, () => page.keyboard.press("p"))).subarray(1, 4)), "PNG");
    assert.match(String((await downloaded(page, () => page.click("#save"))).subarray(0, 8)), /jostle/i);
  });

  test("it stands still while its tab is hidden", async () => {
    await page.evaluate(() => Object.defineProperty(document, "hidden", { value: true, configurable: true }));
    // This is answered between two steps.
    const [{ step }] = await states(page);
    await sleep(1000);
    assert.equal(await stepOf(page), step);
    await page.evaluate(() => delete document.hidden);
    await advance(page, 1);
  });

  test("a mistake in a dropped scene is shown with its line, as text", async () => {
    await drop(page, { "<b>plant.toml": SCENE.replace("overlap_limit", "overlap_limt") });
    await shows(page, "#cause", /<b>plant\.toml, line 2, .*did you mean `overlap_limit`/);
    await screenshot(page, "mistake");
    await advance(page, 1);
  });

  test("a dropped scene plays, once its mesh and its table have come", async () => {
    await drop(page, { "plant.toml": SCENE, "balls.csv": "\ufeffx,y,z\r\n0,1,0\r\n1.5,1,0\r\n" });
    await shows(page, "#cause", /line 7, .*deck\.obj: is not among the files/);
    await drop(page, { "deck.obj": DECK });
    await shows(page, "#status", "plant.toml");
    await advance(page, 50);
    await screenshot(page, "dropped");
    const rows = await states(page);
    assert.deepEqual(rows.filter((row) => row.entry === 1).map((row) => row.y.toFixed(1)), ["0.5", "0.5"]);
    const emitted = rows.filter((row) => row.entry === 2);
    assert.ok(emitted.length > 3 && emitted.length < rows[0].step / 2 - 5, `the sink left ${emitted.length}`);
    assert.ok(!page.url().includes("scene=") && !(await page.isVisible("#problem")));
  });

  test("a dropped scene's warnings are shown", async () => {
    const bodies = `bodies = [{ shape = "sphere", radius = 0.0001 }]`;
    await drop(page, { "fine.toml": `${bodies}\nsettings = { max_substeps = 4 }` });
    await shows(page, "#cause", "far too long for bodies this small");
  });

  test("the library grows buffers from a tiny start, saves, and refuses to wait", async () => {
    await page.click("#pause");
    const failures = await page.evaluate(async () => {
      const { Device } = await import("./jostle.js");
      return (await Device.request()).test_library();
    });
    assert.deepEqual(failures, []);
  });

  test("many failures in the GPU's test leave its buttons clear", async () => {
    const report = { adapter: "lost", check: [], runs: [], failures: Array(21).fill("box-pile: the GPU device was lost") };
    const body = `onmessage = () => postMessage(${JSON.stringify({ report })})`;
    await page.route("**/trial-worker.js", (route) => route.fulfill({ contentType: "text/javascript", body }), { times: 1 });
    await page.click("#test");
    await shows(page, "#verdict", "The report has 18 more");
    const [verdict, button] = await Promise.all(["#verdict", "#report"].map((part) => page.locator(part).boundingBox()));
    assert.ok(verdict.y + verdict.height <= button.y && button.y + button.height < 560);
    await page.click("dialog >> text=Close");
  });

  test("every kernel compiles, and the check passes", async () => {
    await page.click("#test");
    await page.locator("#verdict", { hasText: /Passed|Failed/ }).waitFor({ timeout: 1_200_000 });
    await screenshot(page, "trial");
    assert.match(await page.textContent("#verdict"), /^Passed/);
    const report = JSON.parse(await downloaded(page, () => page.click("#report")));
    assert.ok(report.kernels_compiled > 80 && report.check.length > 100 && report.check.every((row) => row.passes));
    assert.ok(report.runs[0].ms_per_step > 0 && report.adapter.includes("swiftshader"));
  });
});

describe("with a browser's limits", () => {
  test("timestamps are resolved later, and query sets and buffers are destroyed", async () => {
    const count = () => {
      window.alive = { createQuerySet: new Set(), createBuffer: new Set() };
      // For each resolving of timestamps: whether its encoder has passes, which may still be writing them.
      window.resolves = [];
      const { beginComputePass, resolveQuerySet } = GPUCommandEncoder.prototype;
      GPUCommandEncoder.prototype.beginComputePass = function (descriptor) {
        this.hasPasses = true;
        return beginComputePass.call(this, descriptor);
      };
      GPUCommandEncoder.prototype.resolveQuerySet = function (...words) {
        window.resolves.push(Boolean(this.hasPasses));
        resolveQuerySet.apply(this, words);
      };
      for (const [method, kind] of [["createQuerySet", GPUQuerySet], ["createBuffer", GPUBuffer]]) {
        const [create, destroy] = [GPUDevice.prototype[method], kind.prototype.destroy];
        GPUDevice.prototype[method] = function (descriptor) {
          const made = create.call(this, descriptor);
          window.alive[method].add(made);
          return made;
        };
        kind.prototype.destroy = function () {
          window.alive[method].delete(this);
          destroy.call(this);
        };
      }
    };
    const alive = () => [window.alive.createQuerySet.size, [...window.alive.createBuffer].filter(({ label }) => label === "states").length];
    await open("?scene=pyramid&bodies=15", { before: count });
    for (let resets = 0; resets < 4; resets++) {
      await advance(page, 25);
      await page.mouse.move(450, 100);
      await page.keyboard.press("r");
      await page.waitForFunction(() => document.querySelector("#status").dataset.step < 20, null, { polling: 10 });
    }
    await advance(page, 5);
    const [querySets, states] = await page.evaluate(alive);
    assert.ok(querySets <= 8 && states === 1, `${querySets} query sets, ${states} buffers of states`);
    assert.deepEqual(new Set(await page.evaluate(() => window.resolves)), new Set([false]));
  });

  test("where waits are slow, steps do not take one each", async () => {
    const slowly = () => {
      window.waits = 0;
      for (const [kind, method] of [[GPUQueue, "onSubmittedWorkDone"], [GPUBuffer, "mapAsync"]]) {
        const own = kind.prototype[method];
        kind.prototype[method] = async function (...words) {
          window.waits += Number(kind === GPUQueue);
          await own.apply(this, words);
          await new Promise((resolve) => setTimeout(resolve, 300));
        };
      }
    };
    await open("?scene=pyramid&bodies=3", { before: slowly });
    await advance(page, 10);
    const before = await page.evaluate(() => window.waits);
    await advance(page, 30);
    const waits = (await page.evaluate(() => window.waits)) - before;
    assert.ok(waits < 30, `${waits} waits`);
  });
});

describe("on a phone", () => {
  /** Runs in the page. It has WebGPU's least limits and no timestamps, and as in Safari no box in device pixels. */
  function modestly() {
    const request = GPUAdapter.prototype.requestDevice;
    const least = { maxBufferSize: 2 ** 28, maxStorageBufferBindingSize: 2 ** 27, maxStorageBuffersPerShaderStage: 8 };
    for (const [name, value] of Object.entries(least)) Object.defineProperty(GPUSupportedLimits.prototype, name, { value });
    Object.defineProperty(GPUAdapter.prototype, "features", { value: new Set() });
    delete ResizeObserverEntry.prototype.devicePixelContentBoxSize;
    GPUAdapter.prototype.requestDevice = async function (descriptor) {
      return (window.device = await request.call(this, descriptor));
    };
  }
  const PHONE = { viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true, deviceScaleFactor: 2, before: modestly };
  const touch = (type, ...touchPoints) => send(page, "Input.dispatchTouchEvent", { type, touchPoints }).then(() => frames(page));
  const pause = () => page.tap("#pause").then(() => shows(page, "#status", "paused"));

  test("a size that cannot be held is refused, with the largest that can", async () => {
    await open("?scene=ball-pile&bodies=99,999,999,999", PHONE);
    await shows(page, "#cause", /is 99999999999, and this adapter holds at most 559240/);
    await advance(page, 2);
    await screenshot(page, "phone");
    await page.tap("#dismiss");
  });

  test("all of it fits the screen, and a tap throws a ball", async () => {
    for (const part of await page.locator("canvas, footer button, #size, #tap, #hint").all()) {
      const { x, y, width, height } = await part.boundingBox();
      assert.ok(x >= 0 && y >= 0 && x + width <= 375 && y + height <= 667);
    }
    assert.equal(await page.locator("canvas").evaluate(({ width }) => width), 750);
    await shows(page, "#hint", "Tap to throw");
    await page.touchscreen.tap(200, 300);
    await advance(page, 2);
    assert.equal((await states(page)).length, 1025);
  });

  test("a size can be typed, and a tap can set off a blast", async () => {
    await pause();
    await page.fill("#size", "16");
    await page.keyboard.press("Enter");
    await shows(page, "#status", "21 bodies, step 0");
    await page.tap("#tap");
    await page.touchscreen.tap(187, 280);
    await frames(page);
    const rows = await states(page);
    assert.ok(rows.length === 16 && rows.some((row) => Math.hypot(row.vx, row.vz) > 1) && (await page.isHidden("#hint")));
  });

  test("a swipe that starts on a slider scrolls the panel, and one along it slides", async () => {
    const SLIDER_Y = 148;
    const gravityAfter = async (way) => {
      await touch("touchStart", { x: 30, y: SLIDER_Y });
      for (const share of [0.5, 1]) await touch("touchMove", { x: 30 + share * way.x, y: SLIDER_Y + share * way.y });
      await touch("touchEnd");
      await page.tap("#reset");
      await shows(page, "#status", "step 0,");
      await step(page, 1);
      return Math.round(-60 * (await states(page)).at(-1).vy);
    };
    await page.tap("#panel");
    await frames(page);
    await screenshot(page, "phone-panel");
    assert.equal(await gravityAfter({ x: 150, y: 0 }), 30);
    // The plot's label is orange.
    const label = () => seen(page, 0, { x: 16, y: 280, width: 50, height: 120 });
    const { top } = await label();
    assert.equal(await gravityAfter({ x: 0, y: -60 }), 30);
    assert.ok(top < Infinity && (await label()).top < top - 20);
    await page.tap("#panel");
  });

  test("a car has pedals", async () => {
    assert.ok(await page.isHidden("#pedals"));
    const wheel = `[[joints]]\ntype = "wheel"\nbodies = ["a", "b"]\nanchor = [2, 0, 0]\naxis = [0, 0, 1]\nmotor_speed = 0\nmax_motor_force = 1e4`;
    const ball = (name, x) => `[[bodies]]\nname = "${name}"\nshape = "sphere"\nradius = 0.5\nposition = [${x}, 0, 0]\n`;
    await drop(page, { "cart.toml": `${ball("a", 0)}${ball("b", 2)}${wheel}` });
    await page.locator("#pedals").waitFor();
    const { x, y } = await page.getByLabel("Drive forwards").boundingBox();
    await touch("touchStart", { x: x + 9, y: y + 9 });
    await step(page, 2);
    await touch("touchEnd");
    await screenshot(page, "pedals");
    assert.ok((await states(page))[1].wz > 1);
    await step(page, 4);
    assert.ok(Math.abs((await states(page))[1].wz) < 0.5);
    await page.goBack();
    await page.locator("#pedals").waitFor({ state: "hidden" });
  });

  test("a lost device offers a restart", async () => {
    await page.evaluate(() => window.device.destroy());
    await shows(page, "#cause", "device was lost");
    await screenshot(page, "lost");
    await Promise.all([page.waitForEvent("load"), page.tap("#restart")]);
    await advance(page, 1);
  });
});
