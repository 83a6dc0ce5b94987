// Opening and searching the history with 1,000 chats of 20 messages, beside a history that just fills its list.

import { race, timed } from "./measure.mjs";

const ANSWER = "The ferry leaves the north quay every hour until the river freezes over in winter. ".repeat(10);

/** @param {import("./rig.mjs").Rig} rig @returns {Promise<import("./measure.mjs").Row[]>} */
export async function history(rig) {
  const [ours, theirs] = [await sidebarWith(rig, 1000), await sidebarWith(rig, 50)];
  const first = { ours: await timed(ours.search), theirs: await timed(theirs.search) };
  const times = await race(
    { open: ours.open, openFew: theirs.open, search: ours.search, searchFew: theirs.search },
    { rounds: 9, rest: 300 },
  );
  const [unit, beside] = ["ms", "The same with 50"];
  return [
    { work: "Opening a history of 1,000 chats", unit, ours: times.open, beside, theirs: times.openFew },
    { work: "The first search of it", unit, beside, ...first },
    { work: "A later search", unit, ours: times.search, beside, theirs: times.searchFew },
  ];
}

/** @param {import("./rig.mjs").Rig} rig @param {number} count */
async function sidebarWith(rig, count) {
  const page = await rig.extensionPage("pages/sidebar.html");
  const buffer = Buffer.from(JSON.stringify({ gannet: 1, chats: Array.from({ length: count }, (_, id) => chat(id)) }));
  await page.getByRole("button", { name: "History" }).click();
  await page.setInputFiles(".toolbar [type=file]", { name: "chats.json", mimeType: "application/json", buffer });
  await page.getByText(`Chat ${count - 1}`, { exact: true }).waitFor({ timeout: 120_000 });

  /** @param {string} act @param {number} lines */
  const until = (act, lines) => () =>
    page.evaluate(`(async () => {
      ${act};
      while (document.querySelectorAll(".chats li").length !== ${lines}) await new Promise((wake) => setTimeout(wake));
    })()`);
  const press = (/** @type {string} */ label) => `document.querySelector("[aria-label='${label}']").click()`;
  const search = `Object.assign(document.querySelector(".toolbar [type=search]"), { value: "ferry berth-17." })
    .dispatchEvent(new Event("input", { bubbles: true }))`;
  const [leave, open] = [until(press("Back to the chat"), 0), until(press("History"), 50)];
  return { open: () => leave().then(open), search: until(search, 1) };
}

/** @param {number} id */
function chat(id) {
  const turn = (/** @type {number} */ index) => [
    { message: { text: `When does the ferry leave from berth-${id}.` } },
    { reply: { reply: { text: ANSWER }, asked: 3 * index + 1 } },
    { ended: "answered" },
  ];
  const entries = Array.from({ length: 10 }, (_, index) => turn(index)).flat().map((record) => ({ at: id, record }));
  return { summary: { id: String(id), version: 1, title: `Chat ${id}`, updated: id }, entries, blobs: {} };
}
