// Two changes to noVNC, for a page that stays open beside the Web UI.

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
