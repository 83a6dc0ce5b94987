// Takes the user to the place in an open tab that an answer has cited.

/**
 * @param {number} tabId
 * @param {string} claim The answer's words before the citation.
 */
export async function showPassage(tabId, claim) {
  const tab = await chrome.tabs.update(tabId, { active: true });
  if (tab) await chrome.windows.update(tab.windowId, { focused: true });
  // A PDF takes no script, and is shown as it is.
  await chrome.scripting.executeScript({ target: { tabId }, func: select, args: [claim] }).catch(() => undefined);
}

/**
 * Runs in the page. Selects the block that shares the most with the claim, a rare word counting for more.
 * @param {string} claim
 */
function select(claim) {
  const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });
  const words = [...segmenter.segment(claim.toLowerCase())].filter((it) => it.isWordLike).map((it) => it.segment);
  const BLOCKS = "p, li, tr, dd, pre, blockquote, figcaption, h1, h2, h3, h4, div";
  const blocks = [...document.querySelectorAll(BLOCKS)].filter((it) => !it.querySelector(BLOCKS) && it.checkVisibility());
  const texts = blocks.map((block) => (block.textContent ?? "").toLowerCase());
  const scores = texts.map(() => 0);
  for (const word of new Set(words)) {
    const holders = [...texts.keys()].filter((index) => texts[index].includes(word));
    for (const index of holders) scores[index] += word.length / holders.length;
  }
  const best = scores.reduce((best, score, index) => (score > scores[best] ? index : best), 0);
  if (!scores[best]) return;
  getSelection()?.selectAllChildren(blocks[best]);
  blocks[best].scrollIntoView({ block: "center" });
}
