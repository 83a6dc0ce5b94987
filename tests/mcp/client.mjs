// The official MCP client, for tests to drive: `node client.mjs PROGRAM ARGUMENT...` starts a server.
//
// Prints the list of tools, then a result for each call on standard input, all as JSON, one a line.
// With USER_ANSWER=accept or decline it can ask its user, and a result also tells what was `asked`.

import { createInterface } from "node:readline";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const [command, ...args] = process.argv.slice(2);
const env = /** @type {Record<string, string>} */ (process.env);
const client = new Client({ name: "tests", version: "1" }, { capabilities: env.USER_ANSWER ? { elicitation: {} } : {} });

/** @type {string[]} */
const asked = [];
if (env.USER_ANSWER) {
  client.setRequestHandler(ElicitRequestSchema, ({ params }) => {
    asked.push(params.message);
    return { action: env.USER_ANSWER, content: {} };
  });
}

await client.connect(new StdioClientTransport({ command, args, env }));
console.log(JSON.stringify(await client.listTools()));
for await (const call of createInterface({ input: process.stdin })) {
  const result = await client.callTool(JSON.parse(call), undefined, { timeout: 180_000 });
  console.log(JSON.stringify({ ...result, asked: asked.splice(0) }));
}
await client.close();
