// Loads the WebAssembly module, which draws itself into #app.

import { word } from "./preferences.js";

try {
  const { default: start } = await import("../wasm/gannet-app.js");
  await start({ module_or_path: "../wasm/gannet-app_bg.wasm" });
} catch (error) {
  const notice = Object.assign(document.createElement("p"), { className: "note bad", role: "alert" });
  notice.textContent = word("start_failed", [String(error)]);
  document.getElementById("app")?.replaceChildren(notice);
}
