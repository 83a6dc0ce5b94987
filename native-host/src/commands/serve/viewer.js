// Three changes to noVNC, for a page that stays open beside the Web UI.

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

/**
 * noVNC takes the keyboard whenever it connects, and would send the rest of what the user is typing to
 * the agent's browser. Now it does so only when they turn to it.
 *
 * @param {FocusOptions} [options]
 */
prototype.focus = function (options) {
  if (document.hasFocus() || window.event instanceof UIEvent) focus.call(this, options);
};

// It gives up reconnecting after one failure, which is sooner than a server restarts.
setInterval(() => {
  if (document.querySelector(".noVNC_status_error.noVNC_open")) document.getElementById("noVNC_connect_button")?.click();
}, 2000);

export {};
