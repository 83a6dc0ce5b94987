// Runs in the background browser after `content/hooks/work.js` and before a page's own scripts, and reports
// whether more is to come.
// A page that tampers with it can only be read too early, or at the time limit.
(() => {
  const TURN_MS = 100;
  /** Through these, work can be under way that is neither a timer nor a request. */
  const UNCOUNTED = `WebSocket WebTransport EventSource RTCPeerConnection Worker SharedWorker BroadcastChannel indexedDB
    caches cookieStore crypto WebAssembly FileReader DecompressionStream scheduler requestAnimationFrame
    requestIdleCallback IntersectionObserver ResizeObserver`.split(/\s+/);
  const scheduler = Reflect.get(window, "scheduler");
  let usesUncounted = false;
  let work = "{}";
  /** @type {ShadowRoot[]} */
  const roots = [];

  /**
   * @param {object} owner
   * @param {string} name
   * @param {(original: Function, self: unknown, args: any[]) => unknown} apply
   */
  const wrap = (owner, name, apply) => Reflect.set(owner, name, new Proxy(Reflect.get(owner, name), { apply }));

  const order = (/** @type {string} */ detail) => window.dispatchEvent(new CustomEvent("gannet:order", { detail }));
  window.addEventListener("gannet:report", (event) => (work = String(/** @type {CustomEvent} */ (event).detail)));
  order("load");

  for (const name of UNCOUNTED) {
    const original = Object.getOwnPropertyDescriptor(window, name);
    if (!original) continue;
    const note = () => {
      usesUncounted = true;
      return Object.defineProperty(window, name, original);
    };
    const get = () => Reflect.get(note(), name);
    const set = (/** @type {unknown} */ value) => void Reflect.set(note(), name, value);
    Object.defineProperty(window, name, { configurable: true, get, set });
  }

  /** A script that did not hold up the load event may have arrived, and still be compiling. */
  function hasLateScripts() {
    const [page] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
    const named = new Set(Array.from(document.scripts, ({ src }) => src));
    const loaded = /** @type {PerformanceResourceTiming[]} */ (performance.getEntriesByType("resource"));
    const scripts = loaded.filter(({ initiatorType }) => initiatorType === "script");
    return scripts.some(({ name, responseEnd }) => !named.has(name) || responseEnd > (page?.loadEventStart ?? 0));
  }

  const isPlain = () =>
    !usesUncounted &&
    !document.querySelector("iframe, frame, link[rel=modulepreload], meta[http-equiv=refresh i]") &&
    document.getAnimations().length === 0 &&
    !hasLateScripts();

  // Outside an extension, the capture has no quicker way into a closed shadow root.
  wrap(Element.prototype, "attachShadow", (original, host, [options]) => {
    const root = original.call(host, { ...options, mode: "open" });
    roots.push(root);
    return root;
  });

  // Nobody is there to close the print dialog.
  wrap(window, "print", () => undefined);

  Reflect.set(window, Symbol.for("gannet.signs"), async () => {
    // Frameworks draw in slices, each a task of its own. This comes after the last of them.
    const turn = scheduler.postTask(() => true, { priority: "background", signal: AbortSignal.timeout(TURN_MS) });
    const isIdle = await turn.catch(() => false);
    order("poll");
    return {
      length: roots.reduce((sum, root) => sum + (root.textContent?.length ?? 0), document.body?.innerText.length ?? 0),
      work: JSON.parse(work),
      readiness: document.readyState,
      hasUncountedWork: !(isIdle && isPlain()),
    };
  });
})();
