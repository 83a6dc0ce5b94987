// Opens the sidebar and leaves it something to do. Browsers allow that only within the user's click,
// so it cannot wait for WebAssembly to load.

/**
 * @typedef {{kind: string, text?: string}} Wish
 * @typedef {{open(): Promise<void>}} SidebarAction
 */

/**
 * @param {chrome.tabs.Tab} tab
 * @param {Wish} [wish]
 */
export function handOver({ id, url = "", title = "", windowId }, wish) {
  const tab = id === undefined ? undefined : { id, url, title };
  const left = wish && chrome.storage.session.set({ [`handoff-${String(windowId)}`]: { wish, tab, at: Date.now() } });
  const { sidebarAction } = /** @type {{sidebarAction?: SidebarAction}} */ (/** @type {unknown} */ (chrome));
  return Promise.all([left, sidebarAction ? sidebarAction.open() : chrome.sidePanel.open({ windowId })]);
}
