// "Test this GPU". It runs in a worker, as the CPU reference would hold up the page.

import { download, element, fill } from "./elements.js";

/**
 * @typedef {{ scene: string, bodies: number, ms_per_step: number }} Run
 * @typedef {{ adapter: string, check: unknown[], runs: Run[], failures: string[] }} Report
 * @typedef {{ task: string, share: number } | { report: Report } | { failure: string }} Word
 */

/** So many failures are shown. A lost device fails every later run too. */
const MOST_FAILURES = 3;

/** @param {Report} report */
function showReport(report) {
  const { adapter, check, runs, failures } = report;
  const rest = failures.length > MOST_FAILURES ? [`The report has ${failures.length - MOST_FAILURES} more.`] : [];
  const verdict = failures.length
    ? ["Failed:", ...failures.slice(0, MOST_FAILURES), ...rest].join("\n")
    : `Passed: all ${check.length} comparisons agree with the CPU reference.`;
  element("verdict").textContent = `${verdict}\n${adapter}`;
  for (const { scene, bodies, ms_per_step } of runs) {
    const row = /** @type {HTMLTableSectionElement} */ (element("runs")).insertRow();
    for (const text of [scene, bodies.toLocaleString("en"), ms_per_step.toFixed(2)]) row.insertCell().textContent = text;
  }
  element("times").hidden = runs.length === 0;
  element("report").hidden = false;
  element("report").onclick = () => download("jostle-report.json", `${JSON.stringify(report, null, 2)}\n`);
}

/**
 * It ends when its dialog is closed, which also stops the test.
 * @param {WebAssembly.Module} module
 * @returns {Promise<void>}
 */
export function testThisGpu(module) {
  const [dialog, bar] = [/** @type {HTMLDialogElement} */ (element("trial")), element("trial-progress")];
  const worker = new Worker(new URL("trial-worker.js", import.meta.url), { type: "module" });

  /** @param {Word} word */
  function hear(word) {
    bar.hidden = !("task" in word);
    if ("task" in word) {
      element("verdict").textContent = word.task;
      fill(bar, word.share);
      return;
    }
    worker.terminate();
    if ("report" in word) showReport(word.report);
    else element("verdict").textContent = `Failed: ${word.failure}`;
  }

  element("times").hidden = element("report").hidden = true;
  element("runs").replaceChildren();
  hear({ task: "Opening the GPU", share: 0 });
  worker.onmessage = ({ data }) => hear(data);
  worker.onerror = ({ message }) => hear({ failure: message ?? "the test could not be loaded" });
  worker.postMessage(module);
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(worker.terminate())));
}
