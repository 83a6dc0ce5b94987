// Loads the engine, and adds the listeners that wake it. A browser takes those only before the first `await`.

import "./file-readers.js";
import { handOver } from "./pages/handoff.js";
import init, { connect, wake } from "./wasm/gannet-engine.js";

const engine = init({ module_or_path: "/wasm/gannet-engine_bg.wasm" });

chrome.runtime.onConnect.addListener((port) => {
  // A content script could connect too, and its process is the page's.
  if (!port.sender?.url?.startsWith(chrome.runtime.getURL(""))) return port.disconnect();
  void engine.then(() => connect(port));
});

chrome.alarms.onAlarm.addListener(() => void engine.then(wake));
chrome.storage.local.onChanged.addListener(({ mcp_access }) => void (mcp_access && engine.then(wake)));

// A notification is named after its chat. Not every browser lets a click on one open the sidebar.
chrome.notifications.onClicked.addListener((id) => {
  const [chat] = id.split("#");
  chrome.notifications.clear(id);
  chrome.windows.create({ type: "popup", url: `/pages/sidebar.html#${chat}`, width: 420, height: 720, focused: true });
});

chrome.runtime.onInstalled.addListener(addMenus);
chrome.runtime.onInstalled.addListener(({ reason }) => void (reason === "install" && welcome()));
chrome.runtime.onStartup.addListener(addMenus);

chrome.contextMenus.onClicked.addListener(({ menuItemId, selectionText = "" }, tab) => {
  const kind = String(menuItemId);
  if (tab) void handOver(tab, kind === "read" ? { kind } : { kind, text: selectionText });
});

chrome.commands.onCommand.addListener((command, tab) => {
  if (tab) void handOver(tab, command === "read-page" ? { kind: "read" } : undefined);
});

/** A store's install hides the icon, and no sidebar opens without a click. A command's browser gets no extra tab. */
async function welcome() {
  const { installType } = await chrome.management.getSelf();
  if (installType === "normal") await chrome.tabs.create({ url: "/pages/sidebar.html" });
}

function addMenus() {
  const { contextMenus, i18n } = chrome;
  contextMenus.removeAll(() => {
    const documentUrlPatterns = ["http://*/*", "https://*/*"];
    const add = (/** @type {string} */ id, /** @type {string} */ title) =>
      contextMenus.create({ id, title, documentUrlPatterns, contexts: [id === "read" ? "page" : "selection"] });
    add("read", i18n.getMessage("read_this_page"));
    add("explain", i18n.getMessage("menu_explain"));
    add("translate", i18n.getMessage("menu_translate"));
    add("ask", i18n.getMessage("menu_ask"));
  });
}
