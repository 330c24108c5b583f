// What is dropped on the page. It is paused throughout, so that few kernels are compiled.

import assert from "node:assert/strict";
import { after, afterEach, before, test } from "node:test";

import { texturedBox } from "./models.js";
import { advance, downloaded, drop, eventually, launch, press, screenshot, seen, shows, states, stepOf } from "./support.js";

const balls = (...tables) => tables.map((table) => `[[bodies]]\nshape = "sphere"\nradius = 0.5\ntable = "${table}"\n`).join("");

let site, page;
before(async () => (site = await launch()));
after(() => site.close());
afterEach(() => assert.deepEqual(page.faults.splice(0), []));

const places = async () => (await states(page)).map((row) => row.x).join();
const comeTo = (wanted) => eventually(places, (found) => found === wanted);

test("a folder that is dropped, and a key that is pressed, while the page loads are kept", async () => {
  let resolve;
  const promise = new Promise((own) => (resolve = own));
  page = await site.open("?scene=pyramid&bodies=1", { routes: { "**/*.wasm": (route) => promise.then(() => route.continue()) } });
  await shows(page, "#task", "Loading Jostle");
  await page.keyboard.press("Space");
  await drop(page, { "A/a.toml": balls("in/t.csv"), "A/in/t.csv": "x\n1", "A/old/t.csv": "x\n9", "A/report.json": "{}" });
  resolve();
  await shows(page, "#status", "a.toml, 1 body, step 0, paused");
  assert.equal(await places(), "1");
});

test("a table that is edited or mended, and dropped alone, plays", async () => {
  await drop(page, { "t.csv": "x\n2" });
  await comeTo("2");
  await drop(page, { "t.csv": "x\n3\nthree" });
  await shows(page, "#cause", /t\.csv, line 3/);
  await drop(page, { "t.csv": "x\n3\n5" });
  await comeTo("3,5");
  assert.ok(await page.isHidden("#problem"));
});

test("an edited scene keeps its tables and says so, and another scene does not get them", async () => {
  await drop(page, { "a.toml": `${balls("in/t.csv")}position = [0, 2, 0]` });
  await shows(page, "#hint", "From an earlier drop: A/in/t.csv");
  await drop(page, { "b.toml": balls("t.csv", "u.csv", "v.csv") });
  await shows(page, "#cause", "3 files are missing: t.csv, u.csv, v.csv");
  await drop(page, { "t.csv": "x\n0", "u.csv": "x\n2", "v.csv": "x\n4" });
  await comeTo("0,2,4");
});

test("a picture, a report or a scene that is too large gets a message, and the run stays", async () => {
  await press(page, "n", "n");
  await shows(page, "#status", "step 2,");
  const grid = "grid = { count = [200, 200, 200], spacing = [2, 2, 2] }";
  const refusals = [
    ["holiday.png", "\x89PNG", /no scene .* in holiday\.png/],
    ["report.json", '{ "adapter": "mine", "runs": [] }', /no scene .* in report\.json/],
    ["huge.toml", `[[bodies]]\nshape = "sphere"\nradius = 0.5\n${grid}`, /8000000 bodies in all, and the limit is \d{6,7}\s/],
  ];
  for (const [name, text, message] of refusals) {
    await drop(page, { [name]: text });
    await shows(page, "#cause", message);
    assert.match(await page.textContent("#status"), /^b\.toml, 3 bodies, step 2,/);
  }
});

test("a saved world opens where it was saved, and a damaged one is refused", async () => {
  const [saved, before] = [await downloaded(page, () => page.click("#save")), await states(page)];
  await drop(page, { "cut.jostle": saved.subarray(0, 99) });
  await shows(page, "#cause", "cut short");
  await drop(page, { "mine.jostle": saved });
  await shows(page, "#status", "mine.jostle, 3 bodies, step 2,");
  assert.deepEqual(await states(page), before);
  await press(page, "n");
  await shows(page, "#status", "step 3,");
  await press(page, "r");
  await shows(page, "#status", "step 2,");
});

test("a model is poured, in its own texture", async () => {
  const { gltf, buffer, png } = texturedBox();
  await drop(page, { "box.gltf": gltf });
  await shows(page, "#cause", "2 files are missing: box.bin, green tile.png");
  await drop(page, { "box.bin": buffer, "green tile.png": png });
  await shows(page, "#status", "box.gltf");
  await press(page, "Space");
  await advance(page, 30 - (await stepOf(page)));
  await press(page, "Space");
  await screenshot(page, "poured");
  assert.ok((await states(page)).length > 1 && (await seen(page, 1)).count > 500);
});

test("a robot is a scene, with the files that it includes and its package's meshes", async () => {
  const ball = '<mujoco><worldbody><body pos="7 0 0"><freejoint/><geom size="1"/></body></worldbody></mujoco>';
  await drop(page, { "R/ball.xml": ball, "R/stage.xml": '<mujoco><include file="ball.xml"/></mujoco>' });
  await shows(page, "#status", "stage.xml, 1 body");
  await comeTo("7");
  const urdf = `<robot><link name="base"/><link name="arm">
    <collision><geometry><mesh filename="package://kit/meshes/corner.obj"/></geometry></collision></link>
    <joint name="j" type="continuous"><parent link="base"/><child link="arm"/><origin xyz="8 0 0"/></joint></robot>`;
  const corner = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n";
  await drop(page, { "kit/urdf/arm.urdf": urdf, "kit/meshes/corner.obj": corner, "kit/package.xml": "<package/>" });
  await shows(page, "#status", "arm.urdf, 2 bodies");
  assert.ok(Math.abs((await states(page))[0].x - 8) < 1e-6);
});
