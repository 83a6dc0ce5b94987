// A page that scripts build, in a fresh private context of a browser that is already running.

import assert from "node:assert/strict";
import { race } from "./measure.mjs";

const LAST_WORDS = "Sailing 60";
const SHELL = "<!doctype html><title>Ferries</title><div id=root></div><script src=app.js></script>";
const APP = `root.innerHTML = "<h1>Ferries</h1>" + Array.from({ length: 60 }, (_, index) =>
  "<h2>Sailing " + (index + 1) + "</h2><p>It leaves the <a href=/quay>north quay</a> unless the river is frozen.</p>"
).join("")`;

/** @param {import("./rig.mjs").Rig} rig @returns {Promise<import("./measure.mjs").Row[]>} */
export async function render(rig) {
  const url = await rig.serve((request, response) => {
    const isScript = request.url === "/app.js";
    response.setHeader("content-type", isScript ? "text/javascript" : "text/html").end(isScript ? APP : SHELL);
  });
  const gannet = await rig.gannet(url);
  const browser = await rig.playwright();
  const contenders = {
    ours: async () => assert.ok((await gannet("read_page", { url })).includes(LAST_WORDS)),
    async theirs() {
      const context = await browser.newContext();
      const page = await context.newPage();
      await page.goto(url);
      assert.ok((await page.content()).includes(LAST_WORDS));
      void context.close();
    },
  };
  // Both tidy up after answering, and Gannet then prepares its next context.
  const times = await race(contenders, { rounds: 15, rest: 1000 });
  return [{ work: "Warm background render", unit: "ms", beside: "Playwright", ...times, goal: 1 }];
}
