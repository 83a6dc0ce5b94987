// Opens a runner page for each command that knocks at the host's door.
//
// The host keeps a door only in a browser that `gannet` started, or once the user has let
// `gannet mcp` into this one. Otherwise it exits at once. See wasm-core/protocol/src/relay.rs.

const RUNNER = chrome.runtime.getURL("pages/runner.html");
/** Only an alarm wakes a worker that was killed. Chrome rounds this up to half a minute in a packed extension. */
const REOPENING = { periodInMinutes: 0.1 };

/** @type {chrome.runtime.Port | undefined} */
let door;

async function openDoor() {
  const { mcp_access } = await chrome.storage.local.get("mcp_access");
  if (door) return;
  const port = (door = chrome.runtime.connectNative("app.gannet.host"));
  let isKept = false;
  port.onDisconnect.addListener(() => {
    // Chrome lists an error on its extensions page unless this is read.
    void chrome.runtime.lastError;
    if (door !== port) return;
    door = undefined;
    if (!isKept) chrome.alarms.clear("door");
  });
  port.onMessage.addListener((/** @type {{ text: string }} */ { text }) => {
    const message = JSON.parse(text);
    if (typeof message === "string") openRunner(message);
    if (message !== true) return;
    isKept = true;
    chrome.alarms.create("door", REOPENING);
  });
  const hello = { protocol: 1, version: chrome.runtime.getManifest().version, purpose: "relay" };
  for (const message of [hello, { door: { shared: mcp_access === true } }]) {
    port.postMessage({ text: JSON.stringify(message), last: true });
  }
}

/** @param {string} caller */
async function openRunner(caller) {
  const url = `${RUNNER}#${caller}`;
  const windows = await chrome.windows.getAll({ windowTypes: ["normal"] });
  const home = windows.find(({ focused, incognito }) => focused && !incognito) ?? windows.find(({ incognito }) => !incognito);
  await (home ? chrome.tabs.create({ url, windowId: home.id, index: 0, active: false }) : chrome.windows.create({ url }));
}

async function closeRunners() {
  const tabs = await chrome.tabs.query({});
  await chrome.tabs.remove(tabs.flatMap(({ id, url }) => (id && url?.startsWith(RUNNER) ? [id] : [])));
}

chrome.runtime.onInstalled.addListener(openDoor);
chrome.runtime.onStartup.addListener(openDoor);
chrome.alarms.onAlarm.addListener(openDoor);
chrome.storage.local.onChanged.addListener(({ mcp_access }) => {
  if (!mcp_access || Boolean(mcp_access.oldValue) === Boolean(mcp_access.newValue)) return;
  door?.disconnect();
  door = undefined;
  openDoor();
  if (!mcp_access.newValue) closeRunners();
});
