// Runs among the page's own scripts, and asks `act/stand-ins.js` before each call that it may answer in
// the browser's place.

(() => {
  /** @type {(() => void)[]} */
  const restorers = [];

  /**
   * @param {EventTarget} target
   * @param {unknown[]} words
   * @returns {unknown}
   */
  function ask(target, ...words) {
    let answer;
    const hear = (/** @type {Event} */ event) => (answer = JSON.parse(/** @type {CustomEvent} */ (event).detail));
    window.addEventListener("gannet:answer", hear);
    target.dispatchEvent(new CustomEvent("gannet:question", { detail: words.join("\0"), composed: true }));
    window.removeEventListener("gannet:answer", hear);
    return answer;
  }

  /**
   * @param {any} owner
   * @param {string} name
   * @param {(self: any, args: any[]) => unknown} standIn Returns nothing to let the call through.
   */
  function replace(owner, name, standIn) {
    const original = owner[name];
    const apply = (/** @type {Function} */ call, /** @type {unknown} */ self, /** @type {any[]} */ args) => {
      const answer = standIn(self, args);
      return answer === undefined ? Reflect.apply(call, self, args) : answer;
    };
    const replacement = (owner[name] = new Proxy(original, { apply }));
    restorers.push(() => owner[name] === replacement && (owner[name] = original));
  }

  /**
   * Pages open an empty window first and give it an address later, so this one takes an address too.
   * @param {unknown} address
   * @param {unknown} target
   */
  function openWindow(address, target) {
    const go = (/** @type {unknown} */ to) =>
      ask(window, "open", to ? URL.parse(String(to), document.baseURI) : "about:blank", target || "_blank");
    if (!go(address)) return undefined;
    const place = Object.defineProperty({ assign: go, replace: go }, "href", { set: go });
    const stub = { closed: false, focus() {}, close() {}, postMessage() {} };
    return Object.defineProperty(stub, "location", { get: () => place, set: go });
  }

  /**
   * An element that is in no document sends its events nowhere, so it is put in for the question.
   * @param {HTMLElement} input
   */
  function openChooser(input) {
    if (!(input instanceof HTMLInputElement) || input.type !== "file") return undefined;
    const detached = input.parentNode === null;
    if (detached) document.documentElement.append(input);
    const answer = ask(input, "chooser");
    if (detached) input.remove();
    return answer;
  }

  for (const kind of ["alert", "confirm", "prompt"]) {
    replace(window, kind, (_, [message, suggestion]) => {
      // What the page does once it has its answer is part of the action.
      window.dispatchEvent(new CustomEvent("gannet:order", { detail: "cause" }));
      return ask(window, kind, message, suggestion);
    });
  }
  replace(window, "open", (_, [address, target]) => openWindow(address, target));
  replace(HTMLElement.prototype, "click", openChooser);
  replace(HTMLInputElement.prototype, "showPicker", openChooser);
  replace(Element.prototype, "setPointerCapture", (element) => ask(element, "capture"));
  replace(Element.prototype, "releasePointerCapture", (element) => ask(element, "uncapture"));
  replace(Element.prototype, "hasPointerCapture", (element) => ask(element, "captured"));

  window.addEventListener("gannet:order", function end(event) {
    if (/** @type {CustomEvent} */ (event).detail !== "end") return;
    window.removeEventListener("gannet:order", end);
    for (const restore of restorers) restore();
  });
})();
