import assert from "node:assert/strict";
import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const SITE = inProject("target/web/published");
const FLAGS = [
  ...["--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"],
  // Unless the compositor is on SwiftShader too, the first frame in a canvas loses the device.
  ...["--enable-features=Vulkan", "--use-vulkan=swiftshader", "--use-angle=swiftshader"],
];

/** Serves the published folder, and starts Chromium on its software adapter. */
export async function launch() {
  const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim();
  const browser = await chromium.launch({ executablePath, args: FLAGS });
  const server = spawn("python3", ["-B", inProject("web/serve.py"), SITE, "0"], { stdio: ["ignore", "pipe", "inherit"] });
  const [origin] = String(await once(server.stdout, "data")).match(/http:\S+/);

  /** The page's `faults` are its errors and warnings, and what it asked of other sites. */
  async function open(query, { before = spy, ...options } = {}) {
    const page = await browser.newPage({ viewport: { width: 900, height: 560 }, ...options });
    page.setDefaultTimeout(180_000);
    page.faults = [];
    page.on("console", (message) => ["error", "warning"].includes(message.type()) && page.faults.push(message.text()));
    page.on("pageerror", (error) => page.faults.push(String(error)));
    page.on("request", (request) => request.url().includes(origin) || page.faults.push(request.url()));
    await page.addInitScript(before);
    await page.goto(origin + query);
    return page;
  }
  return { open, close: () => browser.close().finally(() => server.kill()) };
}

/** Runs in the page. It notes the device, and each kernel with what the page said while that was compiled. */
function spy() {
  const compile = GPUDevice.prototype.createComputePipeline;
  window.compiled = [];
  GPUDevice.prototype.createComputePipeline = function (descriptor) {
    window.device = this;
    window.compiled.push({ kernel: descriptor.label, task: document.querySelector("#task")?.textContent });
    return compile.call(this, descriptor);
  };
}

export const stepOf = async (page) => Number(await page.getAttribute("#status", "data-step"));

/** Waits for so many more steps, and fails as soon as the scene stops. */
export async function advance(page, steps) {
  const isOver = (last) => {
    const status = document.querySelector("#status");
    return status.dataset.step >= last || status.textContent.endsWith("stopped") || !document.querySelector("#restart").hidden;
  };
  const last = (await stepOf(page)) + steps;
  await page.waitForFunction(isOver, last, { polling: 50 });
  assert.ok((await stepOf(page)) >= last, `${await page.textContent("#cause")} ${page.faults.slice(0, 3)}`);
}

export const shows = (page, selector, text) => page.locator(selector, { hasText: text }).waitFor();
export const screenshot = (page, name) => page.screenshot({ path: inProject(`target/web/screenshots/${name}.png`) });

export async function downloaded(page, action) {
  const [download] = await Promise.all([page.waitForEvent("download"), action()]);
  return readFile(await download.path());
}

export async function states(page) {
  const text = String(await downloaded(page, () => page.click("#states")));
  const [names, ...rows] = text.trim().split("\n").map((line) => line.split(","));
  return rows.map((row) => Object.fromEntries(names.map((name, index) => [name, Number(row[index])])));
}

export function drop(page, files) {
  return page.evaluate((files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name));
    document.querySelector("canvas").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, files);
}
