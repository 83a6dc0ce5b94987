// Timing in turns, medians, and token counts.

import { setTimeout as sleep } from "node:timers/promises";
import { getEncoding } from "js-tiktoken";

/**
 * One line of the report. `goal` is the highest ratio of `ours` to `theirs` that Gannet aims for.
 * @typedef {{work: string, unit: string, ours: number, beside: string, theirs: number, goal?: number}} Row
 */

const o200k = getEncoding("o200k_base");

/**
 * Each contender's median time in milliseconds. They take turns, so that a busy moment costs all alike.
 * A first round warms them up, and is not counted.
 * @template {string} Name
 * @param {Record<Name, () => Promise<unknown>>} contenders
 * @param {{rounds: number, rest?: number}} options `rest` lets one finish tidying up before the next starts.
 * @returns {Promise<Record<Name, number>>}
 */
export async function race(contenders, { rounds, rest = 100 }) {
  const runs = Object.entries(contenders).map(([name, run]) => ({ name, run, times: /** @type {number[]} */ ([]) }));
  for (let round = 0; round <= rounds; round++) {
    for (const { run, times } of runs) {
      await sleep(rest);
      const time = await timed(run);
      if (round > 0) times.push(time);
    }
  }
  return /** @type {Record<Name, number>} */ (Object.fromEntries(runs.map(({ name, times }) => [name, median(times)])));
}

/** @param {() => Promise<unknown>} run */
export async function timed(run) {
  const start = performance.now();
  await run();
  return performance.now() - start;
}

/** @param {number[]} values */
export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
}

/** @param {number[]} values */
export function sum(values) {
  return values.reduce((total, value) => total + value, 0);
}

/** @param {string} text */
export function tokens(text) {
  return o200k.encode(text, [], []).length;
}
