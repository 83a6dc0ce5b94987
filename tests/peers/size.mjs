// The sidebar's WebAssembly, and the memory of a host that waits for the extension's next request.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { servePages } from "./pages.mjs";
import { DIST, GANNET } from "./rig.mjs";

const MEGABYTE = 1e6;

/** @param {import("./rig.mjs").Rig} rig @returns {Promise<import("./measure.mjs").Row[]>} */
export async function size(rig) {
  const { origin, pages } = await servePages(rig);
  const manifest = JSON.parse(readFileSync(new URL("../../manifest/native-host.json", import.meta.url), "utf8"));
  const host = spawn(GANNET, manifest.allowed_origins, { env: rig.env, stdio: ["pipe", "pipe", "inherit"] });
  rig.finally(() => host.stdin.end() && once(host, "exit"));
  const resident = () => Number(execFileSync("ps", ["-o", "rss=", "-p", String(host.pid)])) * 1024;
  const ask = conversation(host.stdin, host.stdout);

  const hello = { protocol: 3, version: "benchmark", purpose: "web" };
  assert.equal((await ask(hello)).protocol, hello.protocol);
  const fresh = resident();
  for (const [id, { url }] of pages.entries()) {
    const settings = { local_servers: [new URL(origin).host], background_browser: false };
    assert.ok((await ask({ request: { id, request: { read: url }, settings } })).done);
  }

  /** @param {string} work @param {number} bytes @param {number} limit */
  const row = (work, bytes, limit) => ({ work, unit: "MB", ours: bytes / MEGABYTE, beside: "The limit", theirs: limit, goal: 1 });
  return [
    row("Sidebar's WASM", statSync(join(DIST, "chrome/wasm/gannet-app_bg.wasm")).size, 4),
    row("Engine's WASM", statSync(join(DIST, "chrome/wasm/gannet-engine_bg.wasm")).size, 4),
    row("Idle host", fresh, 20),
    row(`Idle host, after ${pages.length} pages`, resident(), 20),
  ];
}

/**
 * Native messaging, one question at a time: chunks of JSON, each after its length.
 * @param {import("node:stream").Writable} input @param {import("node:stream").Readable} output
 * @returns {(message: object) => Promise<any>}
 */
function conversation(input, output) {
  const arriving = output[Symbol.asyncIterator]();
  let received = Buffer.alloc(0);
  /** @param {number} length */
  const take = async (length) => {
    while (received.length < length) received = Buffer.concat([received, (await arriving.next()).value]);
    const taken = received.subarray(0, length);
    received = received.subarray(length);
    return taken;
  };
  return async (message) => {
    const chunk = Buffer.from(JSON.stringify({ text: JSON.stringify(message), last: true }));
    input.write(Buffer.concat([Buffer.from(Uint32Array.of(chunk.length).buffer), chunk]));
    for (let answer = ""; ; ) {
      const { text, last } = JSON.parse(String(await take((await take(4)).readUInt32LE())));
      answer += text;
      if (last) return JSON.parse(answer);
    }
  };
}
