// Firefox only: stands in for a pop-up in its opener, and for the opener in its pop-up. `reaction/popup.rs`
// carries the words between them. Each word bears the origin of the page that said it, which no page can
// set, and is heard only where the browser would let it through.

/* exported Windows */

// A pop-up gets this script before its page, and again with the others.
// eslint-disable-next-line no-var
var Windows = /** @type {any} */ (globalThis).Windows ?? makeWindows();

function makeWindows() {
  /**
   * @typedef {{ is: string, link?: string, from?: string, to?: string, json?: string, url?: string }} Word
   * @typedef {{ stub: object, closed: boolean, url: string | undefined, unsent: Word[] | undefined }} Peer
   */

  /** @type {Map<string, Peer>} By link. A pop-up's opener is "opener". */
  const peers = new Map();
  const page = /** @type {any} */ (window).wrappedJSObject;

  /**
   * @param {string} link
   * @param {Word} word
   */
  function say(link, word) {
    const unsent = peers.get(link)?.unsent;
    if (unsent) unsent.push(word);
    else chrome.runtime.sendMessage({ word: { ...word, link, from: window.origin } }).catch(() => {});
  }

  /** @param {Word} word */
  function hear({ is, link = "", from = "null", to, json, url }) {
    const peer = peers.get(link);
    if (!peer) return;
    const isOwn = from === window.origin && from !== "null";
    if (is === "opened") {
      const unsent = peer.unsent ?? [];
      peer.unsent = undefined;
      for (const word of unsent) say(link, word);
    }
    if (is === "closed") peer.closed = true;
    if (is === "at") peer.url = isOwn ? url : undefined;
    if (is === "reload" && isOwn) location.reload();
    // A pop-up of another origin may not send its opener elsewhere.
    if (is === "go" && (isOwn || link === "opener") && url && /^https?:/.test(url)) location.assign(url);
    if (is === "message" && (to === "*" || (to === window.origin && to !== "null"))) {
      const data = json === undefined ? undefined : page.JSON.parse(json);
      const event = new MessageEvent("message", { data, origin: from });
      // The event itself takes only a real window.
      Object.defineProperty(/** @type {any} */ (event).wrappedJSObject, "source", { value: peer.stub });
      window.dispatchEvent(event);
    }
  }

  /**
   * An object of the page's own, whose functions and accessors are ours.
   * @param {object} members
   */
  function forPage(members) {
    const object = new page.Object();
    for (const [name, { value, get, set }] of Object.entries(Object.getOwnPropertyDescriptors(members))) {
      const lend = (/** @type {Function | undefined} */ call) => call && exportFunction(call, window);
      Object.defineProperty(object, name, value ? { value: lend(value) } : { get: lend(get), set: lend(set) });
    }
    return object;
  }

  /**
   * @param {string} link
   * @param {(url: string) => void} go
   */
  function addPeer(link, go) {
    const goTo = (/** @type {unknown} */ address) => go(URL.parse(String(address), document.baseURI)?.href ?? "");
    const place = forPage({ assign: goTo, replace: goTo, reload: () => say(link, { is: "reload" }) });
    for (const part of /** @type {const} */ (["href", "origin", "host", "hostname", "pathname", "search", "hash"])) {
      const get = () => {
        if (peer.url) return new URL(peer.url)[part];
        throw new page.DOMException("Permission denied to read another origin's address", "SecurityError");
      };
      const set = part === "href" ? exportFunction(goTo, window) : undefined;
      Object.defineProperty(place, part, { get: exportFunction(get, window), set });
    }
    const stub = forPage({
      get closed() {
        return peer.closed;
      },
      get location() {
        return place;
      },
      set location(address) {
        goTo(address);
      },
      focus() {},
      blur() {},
      close() {
        if (link === "opener") return;
        peer.closed = true;
        say(link, { is: "close" });
      },
      /**
       * @param {unknown} data
       * @param {any} target
       */
      postMessage(data, target) {
        const origin = String((typeof target === "string" ? target : target?.targetOrigin) ?? "/");
        const to = origin === "*" ? "*" : origin === "/" ? window.origin : URL.parse(origin)?.origin;
        say(link, { is: "message", to, json: page.JSON.stringify(data) });
      },
    });
    /** @type {Peer} */
    const peer = { stub, closed: false, url: undefined, unsent: undefined };
    peers.set(link, peer);
    return peer;
  }

  chrome.runtime.onMessage.addListener((message) => void (message?.word && hear(message.word)));

  return {
    /**
     * Gives the hooks a window for `window.open` to return, where the browser lets us make one.
     * @param {string} address
     * @param {(url: string, link: string) => void} open Called once the window has an address.
     */
    offerPopup(address, open) {
      if (!page) return false;
      const link = String(Math.random());
      let isAskedFor = false;
      const go = (/** @type {string} */ url) => {
        if (isAskedFor) say(link, { is: "go", url });
        else if ((isAskedFor = /^https?:/.test(url))) open(url, link);
      };
      const peer = Object.assign(addPeer(link, go), { url: "about:blank", unsent: [] });
      go(address);
      window.dispatchEvent(new CustomEvent("gannet:window", { detail: peer.stub }));
      return true;
    },

    becomePopup() {
      const tellAddress = () => say("opener", { is: "at", url: location.href });
      Object.defineProperty(page, "opener", {
        value: addPeer("opener", (url) => say("opener", { is: "go", url })).stub,
        writable: true,
        configurable: true,
      });
      page.close = exportFunction(() => say("opener", { is: "close" }), window);
      tellAddress();
      window.addEventListener("hashchange", tellAddress);
    },
  };
}
