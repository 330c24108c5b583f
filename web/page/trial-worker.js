// Makes the report, on a device of its own.

import initialise, { Device } from "./jostle.js";

/** For the benchmark, after the check. */
const SECONDS = 40;

/** @param {import("./trial.js").Word} word */
const tell = (word) => postMessage(word);

onmessage = async ({ data: module }) => {
  try {
    await initialise({ module_or_path: module });
    const device = await Device.request();
    const report = JSON.parse(await device.report(SECONDS, (task, share) => tell({ task, share })));
    // wgpu passes on neither the GPU's make nor the browser's name.
    const info = (await navigator.gpu.requestAdapter({ powerPreference: "high-performance" }))?.info;
    const adapter = [info?.vendor, info?.architecture, report.adapter].filter(Boolean).join(", ");
    tell({ report: { ...report, adapter, system: navigator.userAgent } });
  } catch (error) {
    tell({ failure: String(error) });
  }
};
