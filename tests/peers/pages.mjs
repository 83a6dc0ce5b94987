// The real pages that the comparisons use: saved ones from the test data, and the standard library's `Vec`.

import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, extname, join } from "node:path";
import { gunzipSync } from "node:zlib";

/** @typedef {{name: string, url: string}} Page */

const PER_CORPUS = { articles: 5, wcxb: 15 };
const VEC = "/std/vec/struct.Vec.html";
/** Without saved pages, the standard library stands in. */
const MODULES = "cell collections env error ffi fmt fs io iter mem net ops option pin process ptr result sync thread time";
/** @type {Record<string, string | undefined>} */
const TYPES = { ".html": "text/html; charset=utf-8", ".css": "text/css", ".svg": "image/svg+xml" };
/** Saved pages still name their scripts and their home servers. */
const SEALED = "default-src 'self' data:; style-src 'self' 'unsafe-inline'; script-src 'none'; form-action 'none'";
/** The host heeds no such policy when it loads a page's style sheets. */
const FOREIGN_SHEET = /(<link\b[^>]*?href=["']?|@import\s*(?:url\()?["']?)(?:https?:)?\/\//gi;

/**
 * @param {import("./rig.mjs").Rig} rig
 * @returns {Promise<{origin: string, pages: Page[], vec: Page, blank: Page, leadingTo: (url: string) => string}>}
 *   `pages` are all but the other two. `leadingTo` gives a page that goes on to that one by itself, after a second.
 */
export async function servePages(rig) {
  const saved = savedPages();
  const docs = folder(dirname(execFileSync("rustup", ["doc", "--path"], { encoding: "utf8" })));
  const origin = await rig.serve((request, response) => {
    const [path, onward] = (request.url ?? "").split("?then=");
    const html = path === "/" ? "<p>Blank" : saved.get(path);
    if (onward) response.setHeader("refresh", `1; url=${onward}`);
    response.setHeader("content-security-policy", SEALED);
    if (html) response.setHeader("content-type", TYPES[".html"] ?? "").end(html);
    else docs(request, response);
  });
  const paths = saved.size ? [...saved.keys()] : MODULES.split(" ").map((module) => `/std/${module}/index.html`);
  const pages = paths.map((path) => ({ name: path.slice(1, 22), url: origin + path }));
  const leadingTo = (/** @type {string} */ url) => `${origin}/?then=${url}`;
  return { origin, pages, vec: { name: "Vec", url: origin + VEC }, blank: { name: "Blank", url: `${origin}/` }, leadingTo };
}

/** @param {string} root @returns {import("node:http").RequestListener} */
export function folder(root) {
  return (request, response) => {
    const file = join(root, new URL(request.url ?? "", "http://site").pathname);
    if (!extname(file) || !existsSync(file)) return void response.writeHead(404).end();
    response.setHeader("content-type", TYPES[extname(file)] ?? "text/plain").end(readFileSync(file));
  };
}

/** Evenly spaced in the order of their names, so that nobody chooses them. */
function savedPages() {
  const data = process.env.GANNET_TEST_DATA;
  /** @type {Map<string, Buffer>} */
  const pages = new Map();
  if (!data) console.error("GANNET_TEST_DATA is not set, so the pages are the standard library's.");
  for (const [corpus, count] of data ? Object.entries(PER_CORPUS) : []) {
    const place = join(data ?? "", "corpus", corpus, "pages");
    const files = readdirSync(place).sort();
    for (let index = 0; index < count; index++) {
      const file = files[Math.floor((index * files.length) / count)];
      const html = gunzipSync(readFileSync(join(place, file))).toString("latin1").replace(FOREIGN_SHEET, "$1/");
      pages.set(`/${corpus}/${file.replace(".gz", "")}`, Buffer.from(html, "latin1"));
    }
  }
  return pages;
}
