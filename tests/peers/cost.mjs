// What the input of a 60-step task costs, at Anthropic's prices for its prompt cache.

import assert from "node:assert/strict";
import { json } from "node:stream/consumers";
import { sum, tokens } from "./measure.mjs";
import { servePages } from "./pages.mjs";

/** @typedef {{name: string, input: Record<string, unknown>}} Call */

/** Dollars for a million tokens of `claude-sonnet-4-6`. */
const PRICE = { plain: 3, written: 3.75, read: 0.3 };
const PAGES = 15;
/** What the other way keeps of each earlier snapshot. */
const STUB = "Done. [Old snapshot]";

/** @param {import("./rig.mjs").Rig} rig @returns {Promise<import("./measure.mjs").Row[]>} */
export async function cost(rig) {
  const { origin, pages } = await servePages(rig);
  const steps = pages.slice(0, PAGES).flatMap(({ url }) => lookThrough(url).map((call) => ({ url, call })));

  /** @type {string[][]} */
  const prompts = [];
  const model = await rig.serve(async (request, response) => {
    const call = steps[prompts.length]?.call ?? { name: "done", input: { answer: "Seen.", success: true } };
    prompts.push(blocksOf(await json(request)));
    response.setHeader("content-type", "text/event-stream").end(streamOf(call, prompts.length));
  });
  const env = { LLM_PROVIDER: "anthropic", LLM_BASE_URL: `${model}/v1`, LLM_API_KEY: "none", MAX_STEPS: "61" };
  await rig.command(["run", "Look through these pages", ...rig.gannetOptions(origin)], env);
  assert.equal(prompts.length, steps.length + 1);
  assert.ok(!prompts.flat().some((block) => block.startsWith("Error:")), "a step failed");

  /** @type {Map<string, string>} */
  const snapshots = new Map();
  for (const { url } of pages.slice(0, PAGES)) snapshots.set(url, await rig.wholeSnapshot(url));
  const latest = ["", ...steps.map(({ url }) => snapshots.get(url) ?? "")];
  const history = steps.flatMap(({ call }) => [JSON.stringify(call), STUB]);
  const histories = latest.map((_, step) => [...prompts[0], ...history.slice(0, 2 * step)]);
  const rewritten = billOf(histories.map((blocks, step) => [...blocks, latest[step]]));
  // At its best, the other way puts its cache marker before the snapshot, which is then never written.
  const markedWell = billOf(histories) + (sum(latest.map(tokens)) * PRICE.plain) / 1e6;
  const row = { work: `Input of a ${steps.length}-step task`, unit: "USD", ours: billOf(prompts) };
  return [
    { ...row, beside: "Whole snapshots, rewritten at each step", theirs: rewritten, goal: 1 / 3 },
    { ...row, beside: "The same, with all but the snapshot cached", theirs: markedWell },
  ];
}

/** @param {string} url @returns {Call[]} */
function lookThrough(url) {
  const scroll = { name: "scroll", input: { direction: "down" } };
  return [{ name: "navigate", input: { url } }, scroll, { name: "press", input: { key: "Tab" } }, scroll];
}

/**
 * A prompt is read from the cache as far as it repeats all of an earlier one, or else its tools and system prompt.
 * The rest is written.
 * @param {string[][]} prompts
 */
function billOf(prompts) {
  const cached = new Set();
  const bills = prompts.map((blocks) => {
    const prefixes = blocks.map((_, end) => blocks.slice(0, end + 1).join("\0"));
    const known = prefixes.findLastIndex((prefix) => cached.has(prefix));
    cached.add(prefixes[0]).add(prefixes.at(-1));
    return sum(blocks.map((block, index) => tokens(block) * (index <= known ? PRICE.read : PRICE.written)));
  });
  return sum(bills) / 1e6;
}

/** @param {any} request @returns {string[]} */
function blocksOf({ tools, system, messages }) {
  /** @param {any} block @returns {string} */
  const textOf = (block) => block.text ?? block.content?.map(textOf).join("") ?? JSON.stringify(block);
  return [JSON.stringify([tools, system]), ...messages.flatMap((/** @type {any} */ { content }) => content.map(textOf))];
}

/** @param {Call} call @param {number} id */
function streamOf({ name, input }, id) {
  const events = [
    { type: "message_start", message: { usage: {} } },
    { type: "content_block_start", content_block: { type: "tool_use", id: `call_${id}`, name } },
    { type: "content_block_delta", delta: { type: "input_json_delta", partial_json: JSON.stringify(input) } },
    { type: "message_delta", delta: { stop_reason: "tool_use" } },
    { type: "message_stop" },
  ];
  return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
}
