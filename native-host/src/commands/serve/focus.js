// noVNC takes the keyboard whenever it connects. Beside the Web UI, that would send the rest of what
// the user is typing to the agent's browser. This lets it do so only when they turn to it.

const address = "/novnc/core/rfb.js";
const { prototype } = (await import(address)).default;
const { focus } = prototype;

/** @param {FocusOptions} [options] */
prototype.focus = function (options) {
  if (document.hasFocus() || window.event instanceof UIEvent) focus.call(this, options);
};

export {};
