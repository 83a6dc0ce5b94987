// A whole snapshot of a loaded page: its time, its tokens, and whether it has lost anything.

import { median, race, sum, tokens } from "./measure.mjs";
import { servePages } from "./pages.mjs";
import { VIEWPORT } from "./rig.mjs";

/** The least that any snapshot must ask of the browser. */
const BARE_WALK = `{
  let shown = 0;
  for (const element of document.querySelectorAll("*")) {
    if (element.checkVisibility()) shown += getComputedStyle(element).display.length;
  }
  shown;
}`;
const CONTROL = /^\s*- '?(?:link|button|textbox|searchbox|checkbox|radio|combobox|switch|tab) "(.+)".* \[ref=/gm;

/** @param {import("./rig.mjs").Rig} rig @returns {Promise<import("./measure.mjs").Row[]>} */
export async function snapshot(rig) {
  const { origin, pages, vec } = await servePages(rig);
  const gannet = await rig.gannet(origin);
  const tab = await (await rig.playwright()).newPage({ viewport: VIEWPORT });

  /** @param {import("./pages.mjs").Page} page */
  const measure = async ({ name, url }) => {
    await gannet("navigate", { url });
    await tab.goto(url);
    const aria = () => tab.ariaSnapshot({ mode: "ai" });
    // `observe` returns the first part, but has to build and measure all of them.
    const contenders = { ours: () => gannet("observe"), theirs: aria, walk: () => tab.evaluate(BARE_WALK) };
    const time = await race(contenders, { rounds: 5 });
    const [ours, theirs] = [await rig.wholeSnapshot(url), await aria()];
    const size = { ours: tokens(ours), theirs: tokens(theirs) };
    const controls = kept(Array.from(theirs.matchAll(CONTROL), ([, name]) => name), ours);
    const words = kept((await tab.innerText("body")).split(/\s+/), ours);
    console.error(
      `${name}: ${Object.values(time).map(Math.round).join(" / ")} ms, ${size.ours} / ${size.theirs} tokens,`,
      `lacks ${JSON.stringify([...controls.lost, ...words.lost].slice(0, 12))}`,
    );
    return { time, size, controls, words };
  };
  /** @type {Awaited<ReturnType<typeof measure>>[]} */
  const results = [];
  for (const page of [...pages, vec]) results.push(await measure(page));

  const beside = "Playwright's `ariaSnapshot`";
  const timesAndTokens = Object.entries({ "median page": results, "`Vec`": results.slice(-1) }).flatMap(([which, some]) => {
    /** @param {(result: typeof results[0]) => number} figure */
    const of = (figure) => median(some.map(figure));
    const [work, ours] = [`Snapshot, ${which}`, of(({ time }) => time.ours)];
    const [own, theirs] = [of(({ size }) => size.ours), of(({ size }) => size.theirs)];
    return [
      { work, unit: "ms", ours, beside, theirs: of(({ time }) => time.theirs), goal: 1 / 3 },
      { work, unit: "ms", ours, beside: "A bare walk", theirs: of(({ time }) => time.walk) },
      { work, unit: "tokens", ours: own, beside, theirs, goal: 1 / 2 },
    ];
  });
  /** @param {"controls" | "words"} unit @param {string} beside */
  const coverage = (unit, beside) => {
    const theirs = sum(results.map((result) => result[unit].count));
    const lost = sum(results.map((result) => result[unit].lost.length));
    return { work: "Snapshot, kept on all pages", unit, ours: theirs - lost, beside, theirs };
  };
  const sizes = results.slice(0, -1).map(({ size }) => size);
  const [own, theirs] = [sum(sizes.map(({ ours }) => ours)), sum(sizes.map(({ theirs }) => theirs))];
  const together = { work: "Snapshot, all pages but `Vec`", unit: "tokens", ours: own, beside, theirs, goal: 1 / 2 };
  return [...timesAndTokens, together, coverage("controls", beside), coverage("words", "`innerText`")];
}

/**
 * Which of the different phrases a snapshot lacks, going by letters and digits alone.
 * @param {string[]} phrases @param {string} snapshot
 */
function kept(phrases, snapshot) {
  /** @param {string} text */
  const squeezed = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const text = squeezed(snapshot.replace(/^\s*- \w+| \[[\w=%]+\]/gm, ""));
  const different = [...new Set(phrases)].filter(squeezed);
  return { count: different.length, lost: different.filter((phrase) => !text.includes(squeezed(phrase))) };
}
