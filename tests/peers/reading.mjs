// A loaded tab, as Markdown.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { median, race } from "./measure.mjs";
import { servePages } from "./pages.mjs";
import { PEERS, VIEWPORT } from "./rig.mjs";

const LIBRARIES = { Readability: "@mozilla/readability/Readability.js", TurndownService: "turndown/dist/turndown.js" };
const CONVERT = "new TurndownService().turndown(new Readability(document.cloneNode(true)).parse()?.content ?? '')";

/** @param {import("./rig.mjs").Rig} rig @returns {Promise<import("./measure.mjs").Row[]>} */
export async function reading(rig) {
  const { origin, pages, vec, blank } = await servePages(rig);
  const gannet = await rig.gannet(origin);
  const tab = await (await rig.playwright()).newPage({ viewport: VIEWPORT });
  for (const [name, file] of Object.entries(LIBRARIES)) {
    await tab.addInitScript(`${readFileSync(join(PEERS, file), "utf8")}; window.${name} = ${name}`);
  }

  /** @type {{ours: number, theirs: number}[]} */
  const times = [];
  for (const { name, url } of [...pages, vec, blank]) {
    await gannet("navigate", { url });
    await tab.goto(url);
    const time = await race({ ours: () => gannet("read_page"), theirs: () => tab.evaluate(CONVERT) }, { rounds: 5 });
    console.error(`${name}: ${Math.round(time.ours)} / ${Math.round(time.theirs)} ms`);
    times.push(time);
  }
  /** @param {string} which @param {typeof times} some */
  const row = (which, some) => ({
    work: `Reading a live tab, ${which}`,
    unit: "ms",
    ours: median(some.map(({ ours }) => ours)),
    beside: "Readability and Turndown",
    theirs: median(some.map(({ theirs }) => theirs)),
  });
  return [
    { ...row("median page", times.slice(0, -1)), goal: 1 },
    { ...row("`Vec`", times.slice(-2, -1)), goal: 1 },
    row("a page of one word", times.slice(-1)),
  ];
}
