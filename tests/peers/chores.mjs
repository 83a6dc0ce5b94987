// Chores as a plain Playwright script does them. `node chores.mjs CHROMIUM NAME URL` is that script.

import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

/**
 * @typedef {{role: "button" | "checkbox" | "link" | "textbox", name: string, row?: string, text?: string, submit?: boolean}} Action
 * @typedef {{request: string, actions: Action[], ending: string}} Chore
 */

/** @type {Record<string, Chore>} */
export const CHORES = {
  TodoMVC: {
    request: "Note Rope, Nets and Tar, tick off Nets, and clear it",
    actions: [
      ...["Rope", "Nets", "Tar"].map((text) => /** @type {Action} */ ({ role: "textbox", name: "What needs to be done?", text, submit: true })),
      { role: "checkbox", name: "", row: "Nets" },
      { role: "link", name: "Active" },
      { role: "button", name: "Clear completed" },
    ],
    ending: "2 items left",
  },
  "A form in a list": {
    request: "Move Customer 150 to Tartu, with the postcode 50090",
    actions: [
      { role: "button", name: "Edit", row: "Customer 150" },
      { role: "textbox", name: "City", text: "Tartu" },
      { role: "textbox", name: "Postcode", text: "50090" },
      { role: "checkbox", name: "Verified" },
      { role: "button", name: "Save" },
    ],
    ending: "Saved Customer 150",
  },
};

/** @param {import("playwright-core").Browser} browser @param {Chore} chore @param {string} url */
export async function script(browser, { actions, ending }, url) {
  const page = await (browser.contexts()[0] ?? (await browser.newContext())).newPage();
  await page.goto(url);
  for (const { role, name, row, text, submit } of actions) {
    const scope = row ? page.locator("tr, li").filter({ hasText: row }) : page;
    const element = role === "textbox" && submit ? scope.getByPlaceholder(name) : scope.getByRole(role, name ? { name } : {});
    await (text === undefined ? element.click() : element.fill(text));
    if (submit) await element.press("Enter");
  }
  await page.getByText(ending).waitFor();
  return page;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [executablePath, name, url] = process.argv.slice(2);
  const browser = await chromium.launch({ executablePath });
  await script(browser, CHORES[name], url).finally(() => browser.close());
}
