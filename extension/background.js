// Context menus and shortcuts. Each only opens the sidebar, where the work is done.

import "./relay.js";
import { handOver } from "./pages/handoff.js";

chrome.runtime.onInstalled.addListener(addMenus);
chrome.runtime.onStartup.addListener(addMenus);

chrome.contextMenus.onClicked.addListener(({ menuItemId, selectionText = "" }, tab) => {
  const kind = String(menuItemId);
  if (tab) void handOver(tab, kind === "read" ? { kind } : { kind, text: selectionText });
});

chrome.commands.onCommand.addListener((command, tab) => {
  if (tab) void handOver(tab, command === "read-page" ? { kind: "read" } : undefined);
});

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
