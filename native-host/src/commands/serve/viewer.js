// Four changes to noVNC, for a page that stays open beside the Web UI.

// Its own settings would put the secret into the page's address. They can also name any host.
window.WebSocket = new Proxy(WebSocket, {
  construct(Socket, [address, protocols]) {
    const url = new URL(address, location.href);
    if (url.host === location.host) url.searchParams.set("secret", localStorage.getItem("secret") ?? "");
    return new Socket(url, protocols);
  },
});

const address = "/novnc/core/rfb.js";
const { prototype } = (await import(address)).default;
const { focus } = prototype;
/** @type {{sendKey(keysym: number, code?: null, isDown?: boolean): void} | undefined} */
let screen;

/**
 * noVNC takes the keyboard whenever it connects, and would send the rest of what the user is typing to
 * the agent's browser. Now it does so only when they turn to it.
 *
 * @param {FocusOptions} [options]
 */
prototype.focus = function (options) {
  screen = this;
  if (document.hasFocus() || window.event instanceof UIEvent) focus.call(this, options);
};

// The agent's browser has a clipboard of its own, so what the user pastes is typed there.
const CONTROL_KEYSYMS = [0xffe3, 0xffe4, 0xffe9, 0xffeb];
const UNICODE_KEYSYMS = 0x1000000;
addEventListener("keydown", (event) => (event.ctrlKey || event.metaKey) && event.code === "KeyV" && event.stopPropagation(), true);
addEventListener("paste", ({ clipboardData, target }) => {
  if (target instanceof HTMLTextAreaElement || target instanceof HTMLInputElement) return;
  for (const held of CONTROL_KEYSYMS) screen?.sendKey(held, null, false);
  for (const letter of (clipboardData?.getData("text/plain") ?? "").replace(/\p{Cc}/gu, "")) {
    const code = letter.codePointAt(0) ?? 0;
    screen?.sendKey(code < 0x100 ? code : UNICODE_KEYSYMS + code);
  }
});

// It gives up reconnecting after one failure, which is sooner than a server restarts.
setInterval(() => {
  if (document.querySelector(".noVNC_status_error.noVNC_open")) document.getElementById("noVNC_connect_button")?.click();
}, 2000);

export {};
