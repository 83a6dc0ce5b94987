// The time from asking for the real popup until it can be typed in.

import { race } from "./measure.mjs";

/** The box gets its placeholder in the same turn as its listeners. */
const TAKES_TYPING = "popup.document.activeElement?.placeholder";

/** @param {import("./rig.mjs").Rig} rig @returns {Promise<import("./measure.mjs").Row[]>} */
export async function popup(rig) {
  const opener = await rig.extensionPage("empty.html");

  /** @param {string} page @param {string} isReady */
  const open = (page, isReady) => () =>
    opener.evaluate(`(async () => {
      await chrome.action.setPopup({ popup: "${page}" });
      await chrome.action.openPopup();
      const [popup] = chrome.extension.getViews({ type: "popup" });
      while (!(${isReady})) await new Promise((wake) => setTimeout(wake));
      setTimeout(() => popup.close(), 100);
    })()`);
  const contenders = { ours: open("pages/popup.html", TAKES_TYPING), theirs: open("empty.html", "popup") };
  const times = await race(contenders, { rounds: 15, rest: 700 });
  return [{ work: "Popup ready for typing", unit: "ms", beside: "An empty popup", ...times, goal: 3 }];
}
