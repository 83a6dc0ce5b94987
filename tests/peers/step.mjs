// One step in TodoMVC's React app, over MCP: click a checkbox, wait for the page, and see what it shows now.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { median, race, tokens } from "./measure.mjs";
import { folder } from "./pages.mjs";
import { PEERS } from "./rig.mjs";

/** @typedef {import("./rig.mjs").Rig} Rig */
/** @typedef {(rig: Rig, url: string) => Promise<() => Promise<string>>} Contender Fills the list, and returns the step. */

const TODOS = ["Buy rope", "Mend the net", "Paint the hull", "Check the tides", "Call the harbour"];

/** @param {Rig} rig @returns {Promise<import("./measure.mjs").Row[]>} */
export async function step(rig) {
  const url = `${await rig.serve(folder(join(PEERS, "todomvc/examples/react")))}/index.html`;
  /** @param {Contender} contender */
  const prepare = async (contender) => {
    const click = await contender(rig, url);
    /** @type {string[]} */
    const results = [];
    return { run: async () => results.push(await click()), results };
  };
  const [ours, playwright, agent] = [await prepare(gannet), await prepare(playwrightMcp), await prepare(agentBrowser)];
  const time = await race({ ours: ours.run, playwright: playwright.run, agent: agent.run }, { rounds: 20 });

  const [own, ofPlaywright, ofAgent] = [ours, playwright, agent].map(({ results }) => {
    // Each click ticks or unticks one item, and a result that does not show that is no step.
    results.forEach((text, index) => assert.match(text, index % 2 ? /\b5\b[^]*\bitems\b/ : /\b4\b[^]*\bitems\b/));
    return median(results.map(tokens));
  });
  const work = "One step";
  return [
    { work, unit: "ms", ours: time.ours, beside: "@playwright/mcp", theirs: time.playwright, goal: 1 / 4 },
    { work, unit: "tokens", ours: own, beside: "@playwright/mcp", theirs: ofPlaywright, goal: 1 / 3 },
    { work, unit: "ms", ours: time.ours, beside: "agent-browser, which does not wait", theirs: time.agent, goal: 1.3 },
    { work, unit: "tokens", ours: own, beside: "agent-browser", theirs: ofAgent },
  ];
}

/** @type {Contender} */
async function gannet(rig, url) {
  const call = await rig.gannet(url);
  const box = refOf(await call("navigate", { url }), "textbox");
  for (const text of TODOS) await call("type", { ref: box, text, submit: true });
  const ref = refOf(await call("observe"), "checkbox");
  return () => call("click", { ref });
}

/** @type {Contender} */
async function playwrightMcp(rig, url) {
  const options = ["--headless", "--isolated", "--executable-path", rig.chromium];
  const call = await rig.mcp(process.execPath, [join(PEERS, "@playwright/mcp/cli.js"), ...options]);
  await call("browser_navigate", { url });
  await call("browser_wait_for", { text: "todos" });
  const box = refOf(await call("browser_snapshot"), "textbox");
  for (const text of TODOS) await call("browser_type", { target: box, text, submit: true });
  const target = refOf(await call("browser_snapshot"), "checkbox");
  // It puts the new snapshot in a file, which a model has to read.
  return async () => {
    const result = await call("browser_click", { target });
    return result.replace(/\[Snapshot\]\((.+)\)/, (_, file) => readFileSync(join(rig.home, file), "utf8"));
  };
}

/** @type {Contender} */
async function agentBrowser(rig, url) {
  const env = { AGENT_BROWSER_EXECUTABLE_PATH: rig.chromium, AGENT_BROWSER_NO_VERSION_CHECK: "1" };
  const call = await rig.mcp(process.execPath, [join(PEERS, "agent-browser/bin/agent-browser.js"), "mcp"], env);
  rig.finally(() => call("agent_browser_close"));
  await call("agent_browser_open", { url });
  for (const text of TODOS) {
    await call("agent_browser_fill", { selector: "#new-todo", text });
    await call("agent_browser_press", { key: "Enter" });
  }
  const observe = () => call("agent_browser_snapshot", { interactive: false });
  let page = await observe();
  return async () => {
    const clicked = await call("agent_browser_click", { selector: `@${refOf(page, "checkbox")}` });
    return `${clicked}\n${(page = await observe())}`;
  };
}

/**
 * The ref of the last element with this role.
 * @param {string} snapshot @param {string} role
 */
export function refOf(snapshot, role) {
  const ref = [...snapshot.matchAll(new RegExp(`- ${role}\\b.*\\bref=(\\w+)`, "g"))].at(-1)?.[1];
  assert.ok(ref, `there is no ${role} in:\n${snapshot}`);
  return ref;
}
