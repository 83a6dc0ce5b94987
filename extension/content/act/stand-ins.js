// Stands in for the parts of the browser that an action would bring up and could not then work: the file
// chooser and, without the debugger, dialogs and new windows. Rust is told of each.

/* exported StandIns */

const StandIns = (() => {
  const MOST_HAPPENINGS = 20;

  /** @type {PageEvent[]} */
  let happenings = [];
  /** @type {Element | undefined} */
  let subject;
  let synthetic = false;
  /** Once the user works the page, it behaves as it always does, until the next action. */
  let userHasIt = false;
  let lastAsked = -Infinity;
  let leavingAgreed = false;
  let justDownloaded = "";

  const standsIn = () => synthetic && !userHasIt;
  const isActing = () => (synthetic ? !userHasIt : performance.now() - lastAsked < 2000);

  /** @param {PageEvent} happening */
  function note(happening) {
    if (happenings.length < MOST_HAPPENINGS) happenings.push(happening);
  }

  /** @param {string} target */
  function namesNewWindow(target) {
    if (["", "_self", "_top", "_parent"].includes(target) || target === window.name) return false;
    return target === "_blank" || (window === window.top && !document.getElementsByName(target).length);
  }

  /**
   * Runs once the page has had its say about an event, unless it has cancelled it.
   * @param {Event} event
   * @param {() => void} run
   */
  function lastly(event, run) {
    for (const stop of event.composedPath()) {
      const check = (/** @type {Event} */ seen) => {
        if (seen === event && (event.cancelBubble || stop === window) && !event.defaultPrevented) run();
      };
      stop.addEventListener(event.type, check, { once: true });
    }
  }

  /** @param {string} url */
  const isMadeHere = (url) => /^(blob|data):/.test(url);

  /** @param {Element} element */
  const targetOf = (element) =>
    element.getAttribute("target") ?? document.querySelector("base[target]")?.getAttribute("target") ?? "";

  /**
   * A click on the link and the navigation that follows both tell of it.
   * @param {string} url
   * @param {string} name
   */
  function noteDownload(url, name) {
    if (url === justDownloaded || !/^(https?|blob|data):/.test(url)) return;
    justDownloaded = url;
    setTimeout(() => (justDownloaded = ""));
    note({ is: "download", url: Downloads.hold(url), name: name.slice(0, 200).toWellFormed() });
  }

  /** @param {Event} event */
  function onClick(event) {
    const [first] = event.composedPath();
    if (!isActing() || !(first instanceof Element)) return;
    if (first instanceof HTMLInputElement && first.type === "file") {
      event.preventDefault();
      return chooseFile(first);
    }
    const link = /** @type {HTMLAnchorElement | undefined} */ (Tree.closest(first, "a[href], area[href]"));
    if (link?.hasAttribute("download") && isMadeHere(link.href)) lastly(event, () => noteDownload(link.href, link.download));
    if (!link || !namesNewWindow(targetOf(link)) || link.hasAttribute("download") || !/^http/.test(link.href)) return;
    lastly(event, () => {
      if (synthetic || !event.isTrusted) event.preventDefault();
      note(event.defaultPrevented ? { is: "blockedWindow", url: link.href } : { is: "window" });
    });
  }

  /** @param {HTMLInputElement} input */
  function chooseFile(input) {
    if (subject) Files.link(subject, input);
    note({ is: "fileChooser" });
  }

  /**
   * After synthetic input a form's new window would be blocked, and no extension can open a tab with its fields.
   * @param {Event} event
   */
  function onSubmit(event) {
    const form = event.target;
    if (!isActing() || !(form instanceof HTMLFormElement) || !namesNewWindow(targetOf(form))) return;
    lastly(event, () => (synthetic ? form.setAttribute("target", "_self") : note({ is: "window" })));
  }

  /** @param {NavigateEvent} event */
  function onNavigate(event) {
    const { url } = event.destination;
    if (event.downloadRequest !== null || Downloads.isSaved(url)) return noteDownload(url, event.downloadRequest ?? "");
    if (event.destination.sameDocument || !event.cancelable || !standsIn()) return;
    if (!StandIns.mayLeave()) event.preventDefault();
  }

  /** @param {Event} event */
  function onBeforeUnload(event) {
    if (!event.isTrusted) return;
    note({ is: "leaving" });
    // The page has had this event already, from `mayLeave`.
    if (leavingAgreed && standsIn()) event.stopImmediatePropagation();
  }

  /**
   * @param {string} address
   * @param {string} features
   */
  function openWindow(address, features) {
    const open = (/** @type {string} */ url, link = /** @type {string | null} */ (null)) =>
      note({ is: "blockedWindow", url, link });
    if (/\bno(opener|referrer)\b/i.test(features) || !Windows.offerPopup(address, open)) open(address);
  }

  /** @type {Parameters<typeof Hooks.serve>[0]} */
  function onQuestion(question, [first = "", second = "", third = ""], target) {
    const element = target instanceof Element ? /** @type {HTMLElement} */ (target) : undefined;
    if (question === "chooser" && isActing() && element instanceof HTMLInputElement) return chooseFile(element) ?? true;
    if (question === "download" && isMadeHere(first)) return noteDownload(first, second);
    if (question === "open" && !synthetic && isActing() && namesNewWindow(second)) note({ is: "window" });
    if (!standsIn()) return undefined;
    switch (question) {
      case "alert":
      case "confirm":
        return Dialogs.ask(question, first) !== null;
      case "prompt":
        return Dialogs.ask(question, first, second);
      case "open":
        return namesNewWindow(second) ? (openWindow(first, third) ?? true) : undefined;
      case "capture":
      case "uncapture":
        return Mouse.capture(question === "capture" ? element : undefined) || undefined;
      case "captured":
        return Mouse.isCapturedBy(element) || undefined;
      default:
        return undefined;
    }
  }

  return {
    /** @param {AbortSignal} signal */
    listen(signal) {
      const options = { capture: true, signal };
      window.addEventListener("click", onClick, options);
      window.addEventListener("submit", onSubmit, options);
      window.addEventListener("beforeunload", onBeforeUnload, options);
      window.navigation?.addEventListener("navigate", onNavigate, { signal });
      for (const type of ["pointerdown", "keydown"]) {
        window.addEventListener(type, (event) => (userHasIt ||= event.isTrusted), options);
      }
      Hooks.serve(onQuestion, signal);
      Downloads.listen(signal);
    },

    /**
     * @param {boolean} isSynthetic
     * @param {boolean} isAction Otherwise the last one is still going on.
     * @param {Element | undefined} element
     */
    begin(isSynthetic, isAction, element) {
      [synthetic, userHasIt, lastAsked] = [isSynthetic, false, performance.now()];
      if (!isAction) return;
      // A file that came after the last action had settled is still news.
      happenings = happenings.filter(({ is }) => is === "download");
      [subject, leavingAgreed] = [element, false];
    },

    /** What has happened since the last call. */
    drain() {
      lastAsked = performance.now();
      return happenings.splice(0);
    },

    /** Asks the page whether it may be left, which the browser does only after real input. */
    mayLeave() {
      const question = document.createEvent("BeforeUnloadEvent");
      question.initEvent("beforeunload", false, true);
      const objects = !leavingAgreed && (!window.dispatchEvent(question) || question.returnValue);
      leavingAgreed = !objects || Dialogs.ask("beforeunload") !== null;
      return leavingAgreed;
    },
  };
})();
