// What the input of a 60-step task costs, at Anthropic's prices for its prompt cache.

import assert from "node:assert/strict";
import { json } from "node:stream/consumers";
import { sum, tokens } from "./measure.mjs";
import { servePages } from "./pages.mjs";

/** @typedef {{name: string, input: Record<string, unknown>}} Call */
/** @typedef {{blocks: string[], markers: number[]}} Prompt The cache markers are on the blocks with these indexes. */

/** Dollars for a million tokens of `claude-sonnet-4-6`. */
const PRICE = { plain: 3, written: 3.75, read: 0.3 };
/** How many blocks before a marker the cache is looked up at. */
const LOOK_BACK = 20;
const PAGES = 15;
/** What the other way keeps of each earlier snapshot. */
const STUB = "Done. [Old snapshot]";

/** @param {import("./rig.mjs").Rig} rig @returns {Promise<import("./measure.mjs").Row[]>} */
export async function cost(rig) {
  const { origin, pages } = await servePages(rig);
  const steps = pages.slice(0, PAGES).flatMap(({ url }) => lookThrough(url).map((call) => ({ url, call })));

  /** @type {Prompt[]} */
  const prompts = [];
  const model = await rig.serve(async (request, response) => {
    const call = steps[prompts.length]?.call ?? { name: "done", input: { answer: "Seen.", success: true } };
    prompts.push(promptOf(await json(request)));
    response.setHeader("content-type", "text/event-stream").end(streamOf(call, prompts.length));
  });
  const env = { LLM_PROVIDER: "anthropic", LLM_BASE_URL: `${model}/v1`, LLM_API_KEY: "none", MAX_STEPS: "61" };
  await rig.command(["run", "Look through these pages", ...rig.gannetOptions(origin)], env);
  assert.equal(prompts.length, steps.length + 1);
  assert.ok(!prompts.flatMap(({ blocks }) => blocks).some((block) => block.startsWith("Error:")), "a step failed");

  /** @type {Map<string, string>} */
  const snapshots = new Map();
  for (const { url } of pages.slice(0, PAGES)) snapshots.set(url, await rig.wholeSnapshot(url));
  const latest = ["", ...steps.map(({ url }) => snapshots.get(url) ?? "")];
  const history = steps.flatMap(({ call }) => [JSON.stringify(call), STUB]);
  const histories = latest.map((_, step) => [...prompts[0].blocks, ...history.slice(0, 2 * step)]);
  const rewritten = billOf(histories.map((blocks, step) => markedAtEnds([...blocks, latest[step]])));
  // At its best, the other way puts its cache marker before the snapshot, which is then never written.
  const markedWell = billOf(histories.map(markedAtEnds)) + (sum(latest.map(tokens)) * PRICE.plain) / 1e6;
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
 * A prompt is cached up to each of its markers. It is read from the cache as far as it repeats such a part of an
 * earlier one, and the rest is written.
 * @param {Prompt[]} prompts
 */
function billOf(prompts) {
  const cached = new Set();
  const bills = prompts.map(({ blocks, markers }) => {
    const prefixes = blocks.map((_, end) => blocks.slice(0, end + 1).join("\0"));
    /** @param {number} end */
    const isLookedUp = (end) => markers.some((marker) => end <= marker && marker - end < LOOK_BACK);
    const known = prefixes.findLastIndex((prefix, end) => cached.has(prefix) && isLookedUp(end));
    for (const marker of markers) cached.add(prefixes[marker]);
    return sum(blocks.map((block, index) => tokens(block) * (index <= known ? PRICE.read : PRICE.written)));
  });
  return sum(bills) / 1e6;
}

/** @param {string[]} blocks @returns {Prompt} */
const markedAtEnds = (blocks) => ({ blocks, markers: [0, blocks.length - 1] });

/** @param {any} request @returns {Prompt} */
function promptOf({ tools, system, messages, cache_control }) {
  /** @param {any} block @returns {string} */
  const textOf = (block) => block.text ?? block.content?.map(textOf).join("") ?? JSON.stringify(block);
  const preamble = { text: JSON.stringify([tools, system]), cache_control: system.at(-1).cache_control };
  const blocks = [preamble, ...messages.flatMap((/** @type {any} */ { content }) => content)];
  /** @param {number} index */
  const isMarked = (index) => blocks[index].cache_control || (cache_control && index === blocks.length - 1);
  const markers = [...blocks.keys()].filter(isMarked);
  assert.ok(markers.length <= 4, "the API allows four markers");
  return { blocks: blocks.map(textOf), markers };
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
