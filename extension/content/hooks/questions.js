// Runs among the page's own scripts, and asks `act/stand-ins.js` before each call that it may answer in
// the browser's place.

(() => {
  /** @type {(() => void)[]} */
  const restorers = [];
  const createObjectURL = URL.createObjectURL.bind(URL);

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
   * @param {unknown} features
   */
  function openWindow(address, target, features) {
    const go = (/** @type {unknown} */ to) =>
      ask(window, "open", to ? URL.parse(String(to), document.baseURI) : "about:blank", target || "_blank", features);
    let linked;
    const take = (/** @type {Event} */ event) => (linked = /** @type {CustomEvent} */ (event).detail);
    window.addEventListener("gannet:window", take);
    const isStoodIn = go(address);
    window.removeEventListener("gannet:window", take);
    if (linked || !isStoodIn) return linked;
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

  /**
   * Not every browser tells the document of a click on a link that is outside it.
   * @param {HTMLElement} link
   */
  function announceDownload(link) {
    if (link instanceof HTMLAnchorElement && !link.isConnected && link.hasAttribute("download")) {
      ask(window, "download", link.href, link.download);
    }
    return undefined;
  }

  /**
   * Its address will not do for reading it: the page may revoke that, or forbid fetching it.
   * @param {unknown} blob
   */
  function shareBlob(blob) {
    if (!(blob instanceof Blob)) return undefined;
    const url = createObjectURL(blob);
    window.dispatchEvent(new CustomEvent("gannet:blob", { detail: [url, blob] }));
    return url;
  }

  for (const kind of ["alert", "confirm", "prompt"]) {
    replace(window, kind, (_, [message, suggestion]) => {
      // What the page does once it has its answer is part of the action.
      window.dispatchEvent(new CustomEvent("gannet:order", { detail: "cause" }));
      return ask(window, kind, message, suggestion);
    });
  }
  replace(window, "open", (_, [address, target, features]) => openWindow(address, target, features));
  replace(HTMLElement.prototype, "click", (element) => announceDownload(element) ?? openChooser(element));
  replace(URL, "createObjectURL", (_, [blob]) => shareBlob(blob));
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
