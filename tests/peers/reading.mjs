// A loaded tab, as Markdown.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { median, race, sum, timed } from "./measure.mjs";
import { servePages } from "./pages.mjs";
import { PEERS, VIEWPORT } from "./rig.mjs";

const LIBRARIES = ["@mozilla/readability/Readability.js", "turndown/dist/turndown.js"];
const CONVERT = "new TurndownService().turndown(new Readability(document.cloneNode(true)).parse()?.content ?? '')";
/** For a page to send its tab on, and for the next to load. */
const ARRIVAL_MS = 2000;

/** @param {import("./rig.mjs").Rig} rig @returns {Promise<import("./measure.mjs").Row[]>} */
export async function reading(rig) {
  const { origin, pages, vec, blank, leadingTo } = await servePages(rig);
  const gannet = await rig.gannet(origin);
  const tab = await (await rig.playwright()).newPage({ viewport: VIEWPORT });
  const sources = LIBRARIES.map((file) => readFileSync(join(PEERS, file), "utf8"));
  const setUp = `${sources.join(";\n")}; Object.assign(window, { Readability, TurndownService });`;

  /** @typedef {{ours: number, theirs: number}} Times */
  /** @type {Times[]} */
  const firsts = [];
  // Gannet would capture a page that it had gone to itself.
  for (const { url } of pages) {
    await Promise.all([gannet("navigate", { url: leadingTo(url) }), tab.goto(url)]);
    await sleep(ARRIVAL_MS);
    const ours = await timed(async () => assert.ok((await gannet("read_page")).includes(`url: ${url}`)));
    firsts.push({ ours, theirs: await timed(() => tab.evaluate(setUp + CONVERT)) });
  }

  await tab.addInitScript(setUp);
  /** @type {Times[]} */
  const times = [];
  for (const { name, url } of [...pages, vec, blank]) {
    await gannet("navigate", { url });
    await tab.goto(url);
    const time = await race({ ours: () => gannet("read_page"), theirs: () => tab.evaluate(CONVERT) }, { rounds: 5 });
    console.error(`${name}: ${Math.round(time.ours)} / ${Math.round(time.theirs)} ms`);
    times.push(time);
  }
  /** @param {string} which @param {Times[]} some */
  const row = (which, some, figure = median) => ({
    work: `Reading a live tab, ${which}`,
    unit: "ms",
    ours: figure(some.map(({ ours }) => ours)),
    beside: "Readability and Turndown",
    theirs: figure(some.map(({ theirs }) => theirs)),
  });
  return [
    { ...row("median page", times.slice(0, -1)), goal: 1 },
    { ...row("all pages but `Vec`", times.slice(0, -2), sum), goal: 1 },
    { ...row("median page, for the first time", firsts), goal: 1 },
    { ...row("`Vec`", times.slice(-2, -1)), goal: 1 },
    row("a page of one word", times.slice(-1)),
  ];
}
