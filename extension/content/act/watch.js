// Watches the page react to an action. Rust asks what it sees, and decides when that is over.

/* exported Watch */

const Watch = (() => {
  const BUSY = `[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:not([value]), .loading,
    [class*=spinner i]:not(.ui-spinner, .ui-spinner *), [class*=skeleton i]`;
  /** "Loading…", in any language. */
  const TRAILS_OFF = /^\p{L}+( \p{L}+){0,2} ?(…|\.\.\.)$/u;
  /** Animating these changes what can be seen or reached. */
  const REVEALING =
    /^(opacity|visibility|transform|translate|scale|(max|min)?(height|width)|left|top|right|bottom|margin|clip|grid)/i;
  /** A script of another type is never loaded, and so never says that it is. */
  const LOADED = `script[src]:is(:not([type]), [type=""], [type=module], [type*=javascript i]):not([nomodule]),
    link[rel=stylesheet], link[rel=modulepreload]`;
  const LOAD_PATIENCE_MS = 2000;
  /** A smooth scroll is over when it has not moved for this long. */
  const SCROLL_GAP_MS = 40;
  const MOST_REMEMBERED = 200;

  /** @type {WeakSet<Node>} Tickers and clocks, which change whatever anyone does. */
  const restless = new WeakSet();
  /** @type {Map<Element, number>} What has changed since the action began, and when it last did. */
  const changes = new Map();
  /** @type {Map<Element, number>} What the page is waiting for, such as a script, and since when. */
  const loading = new Map();
  const observer = new MutationObserver(note);
  let lastChange = -Infinity;
  let lastScroll = -Infinity;
  let drawn = true;
  /** @type {AbortController | undefined} */
  let task;

  /** @param {MutationRecord[]} records */
  function note(records) {
    const now = performance.now();
    for (const { target, addedNodes, attributeName } of records) {
      const outer = target instanceof ShadowRoot ? target.host : target.parentElement;
      const element = target instanceof Element ? target : outer;
      if (!element || restless.has(element) || attributeName === Hover.MARKER) continue;
      lastChange = now;
      if (changes.size < MOST_REMEMBERED || changes.has(element)) changes.set(element, now);
      for (const added of addedNodes) if (added instanceof Element && added.matches(LOADED)) awaitLoad(added);
    }
  }

  /** @param {Element} element */
  function awaitLoad(element) {
    loading.set(element, performance.now());
    for (const type of ["load", "error"]) {
      element.addEventListener(type, () => loading.delete(element) && Hooks.tell("cause"), { once: true });
    }
  }

  /** @param {Node} root */
  const observe = (root) =>
    observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });

  /** @param {Element} element */
  function showsBusy(element) {
    if (!element.isConnected) return false;
    const seen = (/** @type {Element} */ each) =>
      each.checkVisibility({ visibilityProperty: true, opacityProperty: true }) && each.getClientRects().length > 0;
    if ([element, ...element.querySelectorAll(BUSY)].some((each) => each.matches(BUSY) && seen(each))) return true;
    const last = element.childElementCount < 4 ? [element, ...element.children] : [element.lastElementChild];
    return last.some(
      (each) =>
        each &&
        each.childElementCount < 2 &&
        TRAILS_OFF.test(Tree.textOf(each, 40)) &&
        !each.closest("a, :enabled, [role^=menu], [role=option], [role=combobox], [contenteditable]") &&
        getComputedStyle(each).cursor !== "pointer" &&
        !each.querySelector("a, :enabled"),
    );
  }

  /**
   * How long the animations that move words or controls have left to run. Endless ones do not count.
   * @param {Animation[]} animations
   */
  function timeLeft(animations) {
    let longest = 0;
    for (const { effect, playState } of animations.slice(0, 100)) {
      if (playState !== "running" || !(effect instanceof KeyframeEffect) || effect.pseudoElement) continue;
      const { endTime, localTime } = effect.getComputedTiming();
      const left = Number(endTime) - Number(localTime);
      const matters = effect.target?.textContent?.trim() || effect.target?.querySelector(Tree.CONTROLS);
      const reveals = () => effect.getKeyframes().flatMap(Object.keys).some((key) => REVEALING.test(key));
      if (left > longest && left < Infinity && matters && reveals()) longest = left;
    }
    return longest;
  }

  /** @returns {Promise<void>} Once the page's own observers have been told what is in view. */
  const nextDrawing = () =>
    new Promise((resolve) => {
      new IntersectionObserver((_, self) => resolve(self.disconnect())).observe(document.documentElement);
    });

  return {
    /**
     * Starts afresh. Returns a `Begun` in Rust.
     * @param {{ synthetic: boolean, isAction: boolean, element: number | null, remembers: boolean, isNew: boolean }} action
     */
    begin({ synthetic, isAction, element: id, remembers, isNew }) {
      if (!task) {
        task = new AbortController();
        const options = { capture: true, passive: true, signal: task.signal };
        window.addEventListener("pointermove", Target.notePointer, options);
        window.addEventListener("scroll", () => (lastScroll = performance.now()), options);
        window.addEventListener("gannet:era", () => (gannet.era = {}), options);
        StandIns.listen(task.signal);
      }
      if (id !== null && remembers) Successors.remember(id);
      const element = id === null ? undefined : gannet.element(id);
      if (element instanceof HTMLElement) Target.highlight(element);
      StandIns.begin(synthetic, isAction, element ?? undefined);
      observer.disconnect();
      for (const root of new Set([document, ...Tree.lineage(element ?? null).map((each) => each.getRootNode())])) {
        observe(root);
      }
      changes.clear();
      loading.clear();
      lastChange = -Infinity;
      if (isNew) changes.set(document.body ?? document.documentElement, (lastChange = performance.now()));
      // Frames off the screen are never drawn.
      drawn = window !== window.top && !element;
      const nativePart = id !== null && element ? Inspect.nativePart(id) : null;
      return { hasHooks: Hooks.tell("begin") !== undefined, nativePart };
    },

    /** An `Activity` in Rust. */
    activity() {
      const now = performance.now();
      if (!drawn) requestAnimationFrame(() => (drawn = true));
      return {
        work: Hooks.tell("poll"),
        loads: [...loading.values()].filter((since) => now - since < LOAD_PATIENCE_MS).length,
        sinceChange: lastChange < 0 ? null : now - lastChange,
        animating: Math.max(timeLeft(document.getAnimations()), lastScroll + SCROLL_GAP_MS - now),
        awaitsFrame: !drawn && !document.hidden,
        readiness: document.readyState,
        isBusy: [...changes.keys()].filter(Boolean).some(showsBusy),
        events: StandIns.drain(),
      };
    },

    /** The wait is over. What is changing still will not be waited for again. */
    giveUp() {
      const now = performance.now();
      for (const [element, when] of changes) {
        if (now - when < 100 && element.childElementCount < 4 && element !== document.body) restless.add(element);
      }
    },

    /** What the page loads on seeing its new position is part of the action. A hidden page sees it late. */
    noteScroll() {
      const root = document.documentElement;
      loading.set(root, performance.now());
      Hooks.tell("cause");
      nextDrawing().then(() => loading.delete(root) && Hooks.tell("cause"));
    },

    nextDrawing,

    hasChanged: () => lastChange >= 0,

    /** It has changed since the action began, or may be about to. */
    isStirred: () => lastChange >= 0 || Hooks.tell("peek") !== "idle",

    timeLeft,

    httpStatus: () =>
      /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"))[0]?.responseStatus ?? 0,

    /** Takes everything of ours out of the page. */
    end() {
      task?.abort();
      task = gannet.era = undefined;
      observer.disconnect();
      changes.clear();
      Guard.end();
      Hover.undo();
      Hooks.tell("end");
    },
  };
})();
