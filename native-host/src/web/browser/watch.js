// Runs in the background browser before a page's own scripts, and reports whether more is to come.
// A page that tampers with it can only be read too early, or at the time limit.
(() => {
  /** A timer further off than this is housekeeping, and will not bring content. */
  const SOON_MS = 5000;
  /** @type {Set<unknown>} */
  const timers = new Set();
  /** @type {ShadowRoot[]} */
  const roots = [];

  /**
   * @param {object} owner
   * @param {string} name
   * @param {(original: Function, self: unknown, args: any[]) => unknown} apply
   */
  const wrap = (owner, name, apply) => Reflect.set(owner, name, new Proxy(Reflect.get(owner, name), { apply }));

  for (const kind of ["Timeout", "Interval"]) {
    wrap(window, `set${kind}`, (original, _, [callback, delay, ...rest]) => {
      if (typeof callback !== "function" || delay > SOON_MS) return original(callback, delay, ...rest);
      /** @type {unknown} */
      const timer = original(() => {
        if (kind === "Timeout") timers.delete(timer);
        callback.apply(window, rest);
      }, delay);
      timers.add(timer);
      return timer;
    });
    wrap(window, `clear${kind}`, (original, _, [timer]) => {
      timers.delete(timer);
      return original(timer);
    });
  }

  // Outside an extension, the capture has no other way into a closed shadow root.
  wrap(Element.prototype, "attachShadow", (original, host, [options]) => {
    const root = original.call(host, { ...options, mode: "open" });
    roots.push(root);
    return root;
  });

  // Nobody is there to close the print dialog.
  wrap(window, "print", () => undefined);

  Reflect.set(window, Symbol.for("gannet.signs"), () => ({
    text: roots.reduce((sum, root) => sum + (root.textContent?.length ?? 0), document.body?.innerText.length ?? 0),
    timers: timers.size,
    complete: document.readyState === "complete",
  }));
})();
