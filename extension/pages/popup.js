// The popup's box, which works before the WebAssembly module has loaded. The module sends what is typed.

import { handOver } from "./handoff.js";
import { word } from "./preferences.js";

const DRAFT = "popup-draft";

const box = /** @type {HTMLTextAreaElement} */ (part("box"));
const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
const app = import("./app.js");

for (const element of document.querySelectorAll("[data-word]")) {
  element.textContent = word(element.getAttribute("data-word") ?? "");
}
part("page-title").textContent = tab?.title ?? "";
box.placeholder = word("placeholder_popup");
box.value = (localStorage.getItem(DRAFT) ?? "") + box.value;

box.addEventListener("input", keepDraft);
box.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
    event.preventDefault();
    const isFollowUp = part("app").querySelector(".thread") !== null;
    const usual = isFollowUp ? "follow-up" : "task";
    void submit(event.ctrlKey || event.metaKey ? "ask" : usual);
  }
});
part("open").addEventListener("click", () => void leave());
part("read").addEventListener("click", () => void leave({ kind: "read" }));
part("task").addEventListener("click", () => void submit("task"));
part("ask").addEventListener("click", () => void submit("ask"));
part("app").addEventListener("continue", () => void leave({ kind: "continue", text: part("app").dataset.chat ?? "" }));

/** @param {string} id */
function part(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

function keepDraft() {
  localStorage.setItem(DRAFT, box.value);
}

/** @param {"ask" | "task" | "follow-up"} kind */
async function submit(kind) {
  box.focus();
  await app;
  if (box.value.trim()) box.dispatchEvent(new Event(kind));
}

/** @param {import("./handoff.js").Wish} [wish] */
async function leave(wish) {
  try {
    if (tab) await handOver(tab, wish);
    window.close();
  } catch (error) {
    Object.assign(part("failure"), { hidden: false, textContent: word("sidebar_failed", [String(error)]) });
  }
}
