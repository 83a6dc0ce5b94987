// Starts the programs of one comparison, in an empty home and with no way out to the network, and ends them.

import { execFile } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { chromium } from "playwright-core";

/** @typedef {(name: string, args?: Record<string, unknown>) => Promise<string>} Tools */

export const DIST = fileURLToPath(new URL("../../dist", import.meta.url));
export const GANNET = join(DIST, "gannet");
export const PEERS = fileURLToPath(new URL("node_modules", import.meta.url));
/** What a page gets of the window that `gannet --headless` opens. */
export const VIEWPORT = { width: 1280, height: 760 };

const FLAGS = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-quic",
  "--disable-sync",
  "'--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'",
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

export class Rig {
  home = mkdtempSync(join(tmpdir(), "peers-"));
  /** The one Chromium that every contender starts. */
  chromium = join(this.home, "chromium");
  /** @type {Record<string, string>} */
  env = { HOME: this.home, PATH: process.env.PATH ?? "", GANNET_CHROMIUM: this.chromium, DO_NOT_TRACK: "1" };
  /** @type {(() => unknown)[]} */
  #endings = [() => rmSync(this.home, { recursive: true, force: true, maxRetries: 5 })];

  constructor() {
    writeFileSync(this.chromium, `#!/bin/sh\nexec chromium ${FLAGS.join(" ")} "$@"\n`, { mode: 0o755 });
  }

  /**
   * Starts a loopback server, and returns its origin.
   * @param {import("node:http").RequestListener} answer
   */
  async serve(answer) {
    const server = createServer(answer).listen(0, "127.0.0.1");
    this.finally(() => server.close().closeAllConnections());
    await once(server, "listening");
    return `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;
  }

  /**
   * Starts an MCP server. Its tools return their text, and throw when they fail.
   * @param {string} command @param {string[]} args @param {Record<string, string>} [env]
   * @returns {Promise<Tools>}
   */
  async mcp(command, args, env) {
    const client = new Client({ name: "benchmark", version: "1" });
    await client.connect(new StdioClientTransport({ command, args, env: { ...this.env, ...env }, cwd: this.home }));
    this.finally(() => client.close());
    return async (name, args = {}) => {
      const { content, isError } = await client.callTool({ name, arguments: args });
      const text = /** @type {{text?: string}[]} */ (content).map((part) => part.text ?? "").join("\n");
      if (isError) throw new Error(`${name} failed: ${text}`);
      return text;
    };
  }

  /**
   * The arguments with which `gannet` may use this site, in a browser of its own.
   * @param {string} origin
   */
  gannetOptions(origin) {
    return ["--browser", "chromium", "--headless", "--yes", "--local", new URL(origin).host];
  }

  /** @param {string} origin */
  gannet(origin) {
    return this.mcp(GANNET, ["mcp", ...this.gannetOptions(origin)]);
  }

  /** @param {string[]} args @param {Record<string, string>} [env] */
  async command(args, env) {
    const options = { env: { ...this.env, ...env }, cwd: this.home, maxBuffer: 1 << 26 };
    return (await promisify(execFile)(GANNET, args, options)).stdout;
  }

  /**
   * All parts as one text, as the peers print theirs.
   * @param {string} url
   */
  wholeSnapshot(url) {
    return this.command(["snapshot", url, "--all", "--local", new URL(url).host]);
  }

  async playwright() {
    const browser = await chromium.launch({ executablePath: this.chromium, env: this.env });
    this.finally(() => browser.close());
    return browser;
  }

  /**
   * Starts a browser with a copy of the extension that also has `empty.html`, and opens one of its pages.
   * @param {string} path
   */
  async extensionPage(path) {
    const folder = mkdtempSync(join(this.home, "browser-"));
    cpSync(join(DIST, "chrome"), join(folder, "extension"), { recursive: true });
    writeFileSync(join(folder, "extension/empty.html"), "<!doctype html>");
    const browser = await chromium.launchPersistentContext(join(folder, "profile"), {
      executablePath: this.chromium,
      env: this.env,
      args: [`--load-extension=${join(folder, "extension")}`],
      ignoreDefaultArgs: ["--disable-extensions"],
    });
    this.finally(() => browser.close());
    const worker = browser.serviceWorkers()[0] ?? (await browser.waitForEvent("serviceworker"));
    const page = await browser.newPage();
    await page.goto(new URL(path, worker.url()).href);
    return page;
  }

  /** @param {() => unknown} ending */
  finally(ending) {
    this.#endings.unshift(ending);
  }

  async close() {
    for (const ending of this.#endings.splice(0)) await ending();
  }
}
