// Runs among the page's own scripts, and keeps count of the timers and requests that an action starts.
//
// JavaScript cannot say what caused a call. Work counts as caused if it starts shortly after input, or
// after other caused work has finished. Work that keeps coming round is the page's routine, and is let go.

(() => {
  const INPUT = ["pointermove", "pointerdown", "pointerup", "click", "keydown", "input", "change", "drop", "wheel"];
  const AFTERMATH_MS = 30;
  /** On a busy machine, time passes without the page having had its turn. */
  const AFTERMATH_POLLS = 3;
  const ROUTINE_MS = 600;
  /** A key scrolls smoothly, and what comes into view on the way is its doing. */
  const KEY_SCROLL_MS = 1000;
  /** @type {[owner: any, name: string][]} */
  const UNCOUNTED = [
    [window, "requestIdleCallback"],
    [Document.prototype, "startViewTransition"],
    [IDBDatabase.prototype, "transaction"],
    [IDBFactory.prototype, "open"],
    [Worker.prototype, "postMessage"],
  ];
  const { setTimeout, clearTimeout, cancelAnimationFrame } = window;
  const task = new AbortController();

  /** @type {Map<number, { delay: number, due: number, run: () => void, repeats: boolean }>} */
  const timers = new Map();
  /** @type {Map<number, FrameRequestCallback>} Animation frames that a hidden page is waiting for. */
  const frames = new Map();
  /** @type {Set<object>} */
  const requests = new Set();
  /** @type {WeakSet<object>} */
  const responses = new WeakSet();
  /** @type {WeakMap<XMLHttpRequest, unknown>} */
  const addresses = new WeakMap();
  /** @type {Map<string, { count: number, since: number }>} How often each kind of work has ended since the input. */
  const rounds = new Map();
  /** @type {Map<string, number>} How often each timer was set with no action behind it. */
  const idleTimers = new Map();
  let [caused, lastCause, lastKey, polls] = [false, -Infinity, -Infinity, 0];
  /** In the host's browser there is no input, and all that a page does is part of its loading. */
  let countsAll = false;
  let hasAsked = false;
  /** The action has started work whose end cannot be seen from here. */
  let isUncounted = false;

  function cause() {
    [caused, lastCause, polls] = [true, performance.now(), 0];
  }

  /**
   * @param {string} kind
   * @param {number} started
   */
  function finish(kind, started) {
    const { count, since } = rounds.get(kind) ?? { count: 0, since: started };
    rounds.set(kind, { count: count + 1, since });
    cause();
  }

  /** @param {string} kind */
  function isRoutine(kind) {
    const round = rounds.get(kind);
    return !countsAll && round !== undefined && round.count >= 2 && performance.now() - round.since >= ROUTINE_MS;
  }

  /**
   * @param {any} owner
   * @param {string} name
   * @param {(original: Function, self: any, args: any[]) => unknown} apply
   */
  function wrap(owner, name, apply) {
    const original = owner[name];
    const wrapper = new Proxy(original, { apply: (...call) => (task.signal.aborted ? Reflect.apply : apply)(...call) });
    owner[name] = wrapper;
    task.signal.addEventListener("abort", () => owner[name] === wrapper && (owner[name] = original));
  }

  /** @param {boolean} repeats */
  function trackTimer(repeats) {
    return (/** @type {Function} */ set, /** @type {unknown} */ self, /** @type {any[]} */ args) => {
      const [handler, wait, ...rest] = args;
      if (typeof handler !== "function") return Reflect.apply(set, self, args);
      const [delay, started] = [Number(wait) || 0, performance.now()];
      const kind = `${delay} ${Function.prototype.toString.call(handler).slice(0, 80)}`;
      if (!caused && idleTimers.size < 1000) idleTimers.set(kind, (idleTimers.get(kind) ?? 0) + 1);
      if (!caused || isRoutine(kind) || (idleTimers.get(kind) ?? 0) >= 2) return Reflect.apply(set, self, args);
      const run = () => {
        const timer = timers.get(id);
        if (timer) finish(kind, started);
        if (timer && repeats && !isRoutine(kind)) timer.due = performance.now() + delay;
        else timers.delete(id);
        Reflect.apply(handler, window, rest);
      };
      const id = Reflect.apply(set, self, [run, wait]);
      timers.set(id, { delay, due: started + delay, run, repeats });
      return id;
    };
  }

  /**
   * Returns what to call when the request has ended, unless it is none of the action's.
   * @param {unknown} address
   */
  function trackRequest(address) {
    const [kind = "", request, started] = [String(address).split("?")[0], {}, performance.now()];
    if (!caused || isRoutine(kind)) return undefined;
    hasAsked = true;
    requests.add(request);
    return () => requests.delete(request) && finish(kind, started);
  }

  wrap(window, "setTimeout", trackTimer(false));
  wrap(window, "setInterval", trackTimer(true));
  for (const name of ["clearTimeout", "clearInterval", "cancelAnimationFrame"]) {
    wrap(window, name, (clear, self, args) => {
      (name === "cancelAnimationFrame" ? frames : timers).delete(args[0]);
      return Reflect.apply(clear, self, args);
    });
  }
  wrap(window, "requestAnimationFrame", (request, self, [draw]) => {
    isUncounted ||= caused;
    if (!document.hidden) return Reflect.apply(request, self, [draw]);
    const id = Reflect.apply(request, self, [(/** @type {number} */ time) => frames.delete(id) && draw(time)]);
    frames.set(id, draw);
    return id;
  });
  for (const [owner, name] of UNCOUNTED) {
    if (owner?.[name]) wrap(owner, name, (start, self, args) => ((isUncounted ||= caused), Reflect.apply(start, self, args)));
  }
  wrap(window, "fetch", (fetch, self, args) => {
    const response = Reflect.apply(fetch, self, args);
    hasAsked ||= caused && Boolean(args[1]?.keepalive);
    const end = args[1]?.keepalive ? undefined : trackRequest(args[0]?.url ?? args[0]);
    return end ? response.then((/** @type {Response} */ head) => (responses.add(head), head)).finally(end) : response;
  });
  wrap(Navigator.prototype, "sendBeacon", (send, self, args) => ((hasAsked ||= caused), Reflect.apply(send, self, args)));
  for (const name of ["json", "text", "blob", "arrayBuffer"]) {
    wrap(Response.prototype, name, (read, response, args) => {
      const body = Reflect.apply(read, response, args);
      const end = responses.has(response) && trackRequest(`body of ${response.url}`);
      return end ? body.finally(end) : body;
    });
  }
  wrap(XMLHttpRequest.prototype, "open", (open, request, args) => {
    addresses.set(request, args[1]);
    return Reflect.apply(open, request, args);
  });
  wrap(XMLHttpRequest.prototype, "send", (send, request, args) => {
    Reflect.apply(send, request, args);
    const end = request.readyState === XMLHttpRequest.DONE ? undefined : trackRequest(addresses.get(request));
    request.addEventListener("readystatechange", () => request.readyState === XMLHttpRequest.DONE && end && cause());
    if (end) request.addEventListener("loadend", end, { once: true });
  });
  wrap(WebSocket.prototype, "send", (send, socket, args) => {
    Reflect.apply(send, socket, args);
    const end = trackRequest(socket.url);
    if (end) socket.addEventListener("message", end, { once: true });
    // Not every message is answered.
    if (end) setTimeout(end, 500);
  });

  // Nothing else shows that an element has been given a closed shadow root.
  const beginEra = () => window.dispatchEvent(new Event("gannet:era"));
  wrap(Element.prototype, "attachShadow", (attach, host, args) => {
    const root = Reflect.apply(attach, host, args);
    if (!root.host.localName.includes("-")) beginEra();
    return root;
  });
  beginEra();

  /** A hidden page's timers are held back and it draws no frames, so they are run from here. */
  async function catchUp() {
    for (const [id, timer] of [...timers].sort(([, a], [, b]) => a.due - b.due)) {
      await undefined;
      if (timer.due > performance.now() || !timers.has(id)) continue;
      if (!timer.repeats) clearTimeout(id);
      queueMicrotask(timer.run);
    }
    for (const [id, draw] of [...frames]) {
      cancelAnimationFrame(id);
      queueMicrotask(() => frames.delete(id) && draw(performance.now()));
    }
  }

  /** @param {unknown} order */
  function obey(order) {
    const now = performance.now();
    if (order === "peek") return report(timers.size + requests.size > 0 || isUncounted ? "busy" : "idle");
    if (order === "end") task.abort();
    countsAll ||= order === "load";
    if (order === "cause" || countsAll) cause();
    if (order === "begin") for (const each of [timers, requests, rounds]) each.clear();
    if (order === "begin") [caused, lastCause, hasAsked, isUncounted] = [false, -Infinity, false, false];
    // Only here, between the page's tasks, so that a slow handler stays caused to its end.
    if (order === "poll" && ++polls >= AFTERMATH_POLLS && now - lastCause >= AFTERMATH_MS) caused = false;
    if (order === "poll" && document.hidden) catchUp();
    const pending = [...timers.values()].sort((a, b) => a.delay - b.delay).slice(0, 50).map(({ delay, due }) => ({ delay, left: due - now }));
    const sinceCause = caused ? 0 : now - lastCause;
    const lull = isUncounted || polls < 2 || lastCause < 0 ? 0 : now - lastCause;
    report(JSON.stringify({ requests: requests.size, hasAsked, timers: pending, sinceCause, lull }));
  }

  /** @param {string} detail */
  function report(detail) {
    window.dispatchEvent(new CustomEvent("gannet:report", { detail }));
  }

  const options = { capture: true, passive: true, signal: task.signal };
  for (const type of INPUT) window.addEventListener(type, () => (rounds.clear(), cause()), options);
  window.addEventListener("keydown", () => (lastKey = performance.now()), options);
  window.addEventListener("scroll", () => performance.now() - lastKey < KEY_SCROLL_MS && cause(), options);
  window.addEventListener("gannet:order", (event) => obey(/** @type {CustomEvent} */ (event).detail), options);
})();
