// A routine beside a Playwright script of the same actions: as whole commands, and in browsers that are open.

import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { CHORES, script } from "./chores.mjs";
import { race } from "./measure.mjs";
import { folder } from "./pages.mjs";
import { PEERS } from "./rig.mjs";
import { refOf } from "./step.mjs";

const SCRIPT = fileURLToPath(new URL("chores.mjs", import.meta.url));
const LIST = `<!doctype html><title>Customers</title><p id=said role=status></p><table id=list></table>
<dialog id=editor aria-label=Address><label>City <input></label><label>Postcode <input></label>
<label><input type=checkbox> Verified</label><button id=save>Save</button></dialog>
<script>
for (let n = 100; n < 300; n++) list.insertRow().innerHTML =
  \`<td>Customer \${n}<td>Retail<td><button onclick="chosen = \${n}; editor.showModal()">Edit</button>\`;
save.onclick = () => fetch("/", { method: "POST" }).then(() => (editor.close(), (said.textContent = "Saved Customer " + chosen)));
</script>`;

/** @param {import("./rig.mjs").Rig} rig @returns {Promise<import("./measure.mjs").Row[]>} */
export async function replay(rig) {
  const app = join(PEERS, "todomvc/examples/react");
  const [files, fresh] = [folder(app), readFileSync(join(app, "index.html"), "utf8").replace("<head>", "<head><script>localStorage.clear()</script>")];
  const urls = [
    await rig.serve((request, response) => (request.url === "/" ? response.setHeader("content-type", "text/html").end(fresh) : files(request, response))),
    await rig.serve((_, response) => response.setHeader("content-type", "text/html").end(LIST)),
  ];
  const rows = [];
  for (const [index, [name, chore]] of Object.entries(CHORES).entries()) {
    const url = urls[index];
    const [call, browser, file] = [await rig.gannet(url), await rig.playwright(), join(rig.home, `${index}.json`)];
    await record(call, name, chore, url);
    await rig.command(["routines", "export", name, file, "--browser", "chromium"]);

    const open = await race(
      { ours: () => call("routine", { action: "run", name }), theirs: () => script(browser, chore, url) },
      { rounds: 15 },
    );
    const options = [...rig.gannetOptions(url), "--profile", join(rig.home, `profile-${index}`)];
    const whole = await race(
      {
        ours: () => rig.command(["replay", file, ...options]),
        theirs: () => promisify(execFile)(process.execPath, [SCRIPT, rig.chromium, name, url], { env: rig.env }),
      },
      { rounds: 5 },
    );
    const common = { unit: "ms", beside: "a Playwright script", goal: 1.5 };
    rows.push({ work: `${name}, as a command`, ...whole, ...common }, { work: `${name}, in an open browser`, ...open, ...common });
  }
  return rows;
}

/** @param {import("./rig.mjs").Tools} call @param {string} name @param {import("./chores.mjs").Chore} chore @param {string} url */
async function record(call, name, { request, actions, ending }, url) {
  await call("routine", { action: "record", request });
  await call("navigate", { url });
  for (const { role, name, row, text, submit } of actions) {
    const lines = (await call("observe", row ? { find: row } : {})).split("\n");
    const near = row ? lines.slice(lines.findIndex((line) => line.includes("- ") && line.includes(row)) - (name ? 0 : 1)) : lines;
    const ref = refOf(near.find((line) => line.includes(`- ${role}`) && line.includes(name)) ?? lines.join("\n"), role);
    await (text === undefined ? call("click", { ref }) : call("type", { ref, text, submit }));
  }
  await call("wait", { text: ending });
  await call("routine", { action: "save", name });
}
