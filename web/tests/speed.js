// Usage: node web/tests/speed.js [BODIES]. Times the benchmark scenes in the page and in the program, both on SwiftShader.
// `scripts/test-web` and `cargo build --release` make what it needs.

import { execFileSync } from "node:child_process";
import { inProject, launch } from "./support.js";

const SCENES = ["box-tumble", "box-pile", "ball-pile", "ball-bounce", "pyramid"];
const [WARMUP, STEPS] = [20, 20];
const bodies = process.argv[2] && Number(process.argv[2]);
const env = { VK_ICD_FILENAMES: "/usr/lib/chromium/vk_swiftshader_icd.json", ...process.env };

function timeProgram(scene) {
  const flags = ["--warmup", WARMUP, "--steps", STEPS, "--json", ...(bodies ? ["--bodies", bodies] : [])];
  const report = JSON.parse(execFileSync(inProject("target/release/jostle"), ["bench", scene, ...flags], { env }));
  if (!report.adapter.includes("SwiftShader")) throw new Error(`the program ran on ${report.adapter}`);
  return report.runs[0].ms_per_step;
}

async function timePage(method) {
  const { default: initialise, Device } = await import("./jostle.js");
  await initialise({ module_or_path: fetch("jostle_bg.wasm") });
  return (await Device.request()).time_steps(...method);
}

const browser = await launch();
try {
  // Any file but the page itself, whose viewer would share the adapter.
  const page = await browser.open("style.css");
  for (const scene of SCENES) {
    const [inPage, native] = [await page.evaluate(timePage, [scene, bodies, WARMUP, STEPS]), timeProgram(scene)];
    console.log(`${scene}: ${inPage.toFixed(0)} ms a step in the page, ${native.toFixed(0)} native, ${(inPage / native).toFixed(2)}x`);
  }
} finally {
  await browser.close();
}
