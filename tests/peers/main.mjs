// Runs Gannet and its peers in turn on the same work, and prints the ratios.
//
// `node tests/peers/main.mjs [COMPARISON...]` measures what is in `dist/`. docs/performance.md has the methods.

import { cpus } from "node:os";
import { cost } from "./cost.mjs";
import { history } from "./history.mjs";
import { popup } from "./popup.mjs";
import { reading } from "./reading.mjs";
import { render } from "./render.mjs";
import { replay } from "./replay.mjs";
import { Rig } from "./rig.mjs";
import { size } from "./size.mjs";
import { snapshot } from "./snapshot.mjs";
import { step } from "./step.mjs";

/** @type {Record<string, (rig: Rig) => Promise<import("./measure.mjs").Row[]>>} */
const COMPARISONS = { snapshot, step, replay, reading, render, cost, popup, history, size };

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(COMPARISONS);
const unknown = chosen.find((name) => !Object.hasOwn(COMPARISONS, name));
if (unknown) {
  console.error(`error: there is no comparison "${unknown}". Choose from: ${Object.keys(COMPARISONS).join(", ")}`);
  process.exit(2);
}

const rows = [];
for (const name of chosen) {
  console.error(`==> ${name}`);
  const rig = new Rig();
  try {
    rows.push(...(await COMPARISONS[name](rig)));
  } finally {
    await rig.close();
  }
}

console.log(`\n${cpus().length} cores of ${cpus()[0].model}\n`);
console.log("| Work | Gannet | Beside | | Ratio | Goal |\n|---|---|---|---|---|---|");
for (const { work, unit, ours, beside, theirs, goal } of rows) {
  const ratio = ours / theirs;
  const verdict = goal ? `${goal.toFixed(2)}${ratio > goal ? ", missed" : ""}` : "";
  const cells = [work, amount(ours, unit), beside, amount(theirs, unit), ratio.toFixed(2), verdict];
  console.log(`| ${cells.join(" | ")} |`);
}

/** @param {number} value @param {string} unit */
function amount(value, unit) {
  return `${value.toLocaleString("en", { maximumSignificantDigits: unit === "controls" || unit === "words" ? 21 : 3 })} ${unit}`;
}
