// Works out from style and geometry whether a person could see a box or a run of text, and where it is.
(() => {
  if (gannet.layout) return;

  const { UNRENDERED, INVISIBLE, BLOCK, PREFORMATTED, FIXED, COLLAPSED, BOXED, ON_SCREEN, ABOVE } = gannet.flags;
  const { CONCEALED, ON_HOVER } = gannet.flags;

  const FAINTEST_OPACITY = 0.1;
  const SMALLEST_FONT = 5;
  /** A box this tall that cuts its content short is a "read more" or a scroll lock, and hides nothing for good. */
  const ROOMY = 240;
  /** A box that is put this far to the right is parked there, though it does stretch the page. */
  const PARKED = 5000;
  /** @type {Edges} */
  const NOWHERE = { left: 0, top: 0, right: 0, bottom: 0 };
  /** @type {Clip} */
  const SHUT = { view: NOWHERE, reach: NOWHERE };

  /** The clip on fixed boxes. */
  let viewport = SHUT;
  const range = new Range();

  /** Which of `BLOCK` and `BOXED` a computed `display` makes of an element. Neither, if it is inline. */
  const boxing = gannet.memoized((display) => {
    if (["inline", "contents", "math", "none"].includes(display) || display.startsWith("ruby")) return 0;
    return display.startsWith("inline") ? BOXED : BLOCK;
  });
  const isTinyFont = gannet.memoized((size) => parseFloat(size) < SMALLEST_FONT);

  gannet.layout = { screen, enter, placeOfBox, boxOfText, placeOfText };

  /**
   * The setting that the root element is in.
   * @param {Purpose} purpose @returns {Setting}
   */
  function screen(purpose) {
    const element = document.documentElement;
    if (purpose === "read") for (const finder of [gannet.panels, gannet.slides]) finder.begin();
    // A tab that has never been shown may have no size yet.
    const view = { left: 0, top: 0, right: innerWidth || Infinity, bottom: innerHeight || Infinity };
    const page = document.scrollingElement ?? element;
    const clip = { view, reach: innerWidth ? extentOf(page, view, document.body ?? element) : view };
    viewport = { view, reach: view };
    return {
      element,
      tag: "",
      kind: gannet.kindOf(""),
      known: gannet.knownOf(element),
      parent: null,
      purpose,
      style: getComputedStyle(element),
      flags: 0,
      at: 0,
      outer: clip,
      inner: clip,
      isPositioned: true,
      opacity: 1,
      floats: false,
      isAdrift: false,
      cursor: "auto",
      names: false,
      scroll: purpose === "act" ? scrollOf(page, true, true) : "",
      box: null,
      ground: null,
      ink: null,
      isTiny: null,
      isUnveiled: false,
      isAnnotated: false,
      isLabelled: false,
      firstChild: null,
      showsText: false,
    };
  }

  /** @param {Element} element @param {Known} known @param {Setting} parent @returns {Setting} */
  function enter(element, known, parent) {
    const { kind } = known;
    const { purpose, inner, opacity, cursor, names } = parent;
    const style = parent.style && (known.style ??= getComputedStyle(element));
    const flags = parent.flags & (style ? COLLAPSED | ON_HOVER : COLLAPSED | UNRENDERED | INVISIBLE);
    const setting = {
      element,
      tag: kind.tag,
      kind,
      known,
      parent,
      purpose,
      style,
      flags,
      at: 0,
      outer: inner,
      inner,
      isPositioned: false,
      opacity,
      floats: false,
      isAdrift: parent.isAdrift || kind.isDrawing,
      cursor,
      names,
      scroll: "",
      box: null,
      ground: null,
      ink: null,
      isTiny: null,
      isUnveiled: parent.isUnveiled,
      isAnnotated: false,
      isLabelled: false,
      firstChild: null,
      showsText: false,
    };
    if (style) applyStyle(setting, style);
    return setting;
  }

  /** @param {Setting} setting @returns {number} */
  function placeOfBox(setting) {
    if (setting.flags & ON_HOVER && setting.parent) return placeOfBox(setting.parent) & ~INVISIBLE;
    return setting.flags & COLLAPSED ? 0 : placeOf(boxOf(setting), setting.outer, 1);
  }

  /** @param {Text} node */
  function boxOfText(node) {
    range.selectNodeContents(node);
    const box = range.getBoundingClientRect();
    // Chromium lays out what `content-visibility` has put off only after it has been asked once.
    return box.width ? box : range.getBoundingClientRect();
  }

  /** @param {DOMRect} box @param {Setting} setting The parent's. */
  function placeOfText(box, setting) {
    // In SVG the font size is in the drawing's own units.
    setting.isTiny ??= isTinyFont(setting.style?.fontSize ?? "") && !(setting.element instanceof SVGElement);
    if (setting.isTiny) return INVISIBLE;
    return setting.flags & COLLAPSED ? 0 : placeOf(box, setting.inner, SMALLEST_FONT - 1);
  }

  /** @param {Edges} box @param {Clip} clip @param {number} height The most that may show of something hidden. */
  function placeOf({ left, top, right, bottom }, { view, reach }, height) {
    // Each edge of a `DOMRect` is a call into the browser.
    const box = { left, top, right, bottom };
    if (!overlaps(box, reach, height)) return INVISIBLE;
    if (overlaps(box, view, 1)) return ON_SCREEN;
    return box.bottom <= view.top + 1 ? ABOVE : 0;
  }

  /** @param {Setting} setting @param {CSSStyleDeclaration} style */
  function applyStyle(setting, style) {
    const display = setting.purpose === "read" && gannet.slides.isCopy(setting.element) ? "none" : style.display;
    const boxed = boxing(display);
    const isInline = !boxed;
    const opacity = display === "none" ? 0 : Number(style.opacity);
    const isVisible = display !== "none" && style.visibility === "visible";
    const isHidden = !isVisible || opacity <= FAINTEST_OPACITY;
    // Only a box can be slid shut.
    if (mayReveal(setting) && (isHidden || boxed) && gannet.panels.isShut(setting.element, style, display, isHidden)) {
      setting.flags |= BLOCK | COLLAPSED;
      setting.isUnveiled ||= style.visibility !== "visible";
      return;
    }
    setting.flags |= boxed;
    if (setting.flags & ON_HOVER ? display !== "none" : isHidden && awaitsHover(setting)) {
      // It has no layout to judge its text by, so only the names of its controls will count.
      setting.flags |= ON_HOVER | INVISIBLE;
      return;
    }
    const isSkipped = !isInline && style.contentVisibility === "hidden";
    if (isSkipped && setting.purpose === "read" && setting.element.getAttribute("hidden") === "until-found") {
      setting.flags |= COLLAPSED;
    } else if (isSkipped || display === "none") {
      setting.flags = (setting.flags & ~COLLAPSED) | UNRENDERED;
      setting.style = null;
      return;
    }
    if (setting.purpose === "read" && style.whiteSpaceCollapse !== "collapse") setting.flags |= PREFORMATTED;
    if (display !== "contents") {
      applyClips(setting, style, isInline);
      setting.opacity *= opacityOf(setting, style, opacity);
    }
    if (setting.opacity <= FAINTEST_OPACITY || setting.outer === SHUT) setting.flags |= INVISIBLE;
    if (isVisible) return;
    setting.isUnveiled ||= mayReveal(setting) && gannet.panels.fadesIn(setting.element, style);
    if (!setting.isUnveiled) setting.flags |= INVISIBLE | CONCEALED;
  }

  /** @param {Setting} setting */
  function mayReveal({ purpose, parent }) {
    return purpose === "read" && !((parent?.flags ?? 0) & INVISIBLE);
  }

  /** @param {Setting} setting A hidden element's. */
  function awaitsHover({ element, parent, purpose }) {
    return purpose === "act" && parent !== null && !(parent.flags & INVISIBLE) && gannet.hoverRules.reveals(element);
  }

  /** @param {Setting} setting @param {CSSStyleDeclaration} style @param {boolean} isInline */
  function applyClips(setting, style, isInline) {
    // What leaves the flow is never inline.
    const position = isInline ? "" : style.position;
    setting.isPositioned = isInline ? null : position !== "static";
    if (position === "fixed" || position === "absolute") {
      setting.floats = setting.isAdrift = true;
      setting.outer = position === "fixed" ? clipOnFixed(setting) : clipOnAbsolute(setting);
      if (position === "fixed") setting.flags |= FIXED;
      const isParked = setting.outer.view === viewport.view && boxOf(setting).left + scrollX > PARKED;
      if (isParked || isEmptyRect(style.clip)) setting.opacity = 0;
    }
    const { clipPath } = style;
    if (clipPath !== "none" && isEmptyShape(clipPath, boxOf(setting))) setting.opacity = 0;
    setting.inner = setting.outer;
    if (!isInline && setting.outer !== SHUT && style.overflow !== "visible") applyOverflow(setting, style);
  }

  /** @param {Setting} setting */
  function clipOnAbsolute({ parent }) {
    let above = parent;
    while (above && !(above.isPositioned ??= above.style?.position !== "static")) above = above.parent;
    return above?.inner ?? viewport;
  }

  /**
   * A transformed ancestor holds a fixed box, which then scrolls with it.
   * @param {Setting} setting
   */
  function clipOnFixed({ element, parent }) {
    if (element.matches(":modal, :popover-open")) return viewport;
    for (let above = parent; above?.parent; above = above.parent) {
      if (above.style?.transform !== "none") return above.inner;
    }
    return viewport;
  }

  /** @param {Setting} setting @param {CSSStyleDeclaration} style */
  function applyOverflow(setting, style) {
    const { overflowX, overflowY } = style;
    const { element, tag, outer, parent } = setting;
    // The viewport takes over the overflow of the root element, or else that of the body.
    if (tag === "html" || (tag === "body" && parent?.style?.overflow === "visible")) return;
    if (setting.flags & COLLAPSED) return;
    const box = boxOf(setting);
    if (box.height <= 1 && mayReveal(setting) && gannet.panels.isShut(element, style, style.display, true)) {
      setting.flags |= COLLAPSED;
      return;
    }
    if (!overlaps(box, outer.reach, 1) && overflowX !== "visible" && overflowY !== "visible") {
      setting.inner = SHUT;
      return;
    }
    const [scrollsX, scrollsY] = [isScrolling(overflowX), isScrolling(overflowY)];
    if ((scrollsX || scrollsY) && setting.purpose === "act") setting.scroll = scrollOf(element, scrollsX, scrollsY);
    const frame = { left: box.left, top: box.top, right: box.right, bottom: box.bottom };
    if (overflowX === "visible") Object.assign(frame, { left: -Infinity, right: Infinity });
    if (overflowY === "visible") Object.assign(frame, { top: -Infinity, bottom: Infinity });
    const reach = intersection(frame, outer.reach);
    const reachesY = scrollsY || box.height >= ROOMY;
    if (scrollsX || reachesY) {
      const { left, top, right, bottom } = extentOf(element, box, element);
      Object.assign(reach, scrollsX && { left, right }, reachesY && { top, bottom });
    }
    const row = setting.purpose === "read" && !scrollsX && overflowX !== "visible" && gannet.slides.rowIn(element);
    // A carousel brings the rest of its row into view.
    if (row && overlaps({ ...reach, ...row }, reach, 1)) {
      Object.assign(reach, { left: Math.min(reach.left, row.left), right: Math.max(reach.right, row.right) });
    }
    setting.inner = { view: intersection(frame, outer.view), reach };
  }

  /** @param {string} overflow */
  function isScrolling(overflow) {
    return overflow === "auto" || overflow === "scroll";
  }

  /**
   * All that scrolling can show. It has no lower edge, since content that is not laid out yet may lie below.
   * @param {Element} scroller @param {Edges} box @param {Element} styled @returns {Edges}
   */
  function extentOf(scroller, box, styled) {
    const { direction, flexDirection, writingMode } = getComputedStyle(styled);
    const { scrollLeft, scrollTop, scrollWidth, scrollHeight } = scroller;
    const width = Math.max(scrollWidth, box.right - box.left);
    const growsLeft = direction === "rtl" || writingMode === "vertical-rl" || flexDirection === "row-reverse";
    const left = (growsLeft ? box.right - width : box.left) - scrollLeft;
    const top = (flexDirection === "column-reverse" ? box.bottom - scrollHeight : box.top) - scrollTop;
    return { left, top, right: left + width, bottom: Infinity };
  }

  /** @param {Element} scroller @param {boolean} alongX @param {boolean} alongY */
  function scrollOf(scroller, alongX, alongY) {
    /**
     * Rounding and borders give many boxes a few pixels of play.
     * @param {number} range
     */
    const real = (range) => (range > 4 ? range : 0);
    const rangeX = alongX ? real(scroller.scrollWidth - scroller.clientWidth) : 0;
    const rangeY = alongY ? real(scroller.scrollHeight - scroller.clientHeight) : 0;
    if (!rangeX && !rangeY) return "";
    return [scroller.scrollLeft, rangeX, scroller.scrollTop, rangeY].map(Math.round).join(" ");
  }

  /** @param {Setting} setting @param {CSSStyleDeclaration} style @param {number} opacity */
  function opacityOf(setting, style, opacity) {
    const { filter } = style;
    const filtered = filter === "none" ? 1 : Number(/opacity\(([\d.]+)\)/.exec(filter)?.[1] ?? 1);
    if (opacity > FAINTEST_OPACITY) return filtered * opacity;
    const willShow = isFadingIn(setting) || (mayReveal(setting) && gannet.panels.fadesIn(setting.element, style));
    return willShow ? filtered : filtered * opacity;
  }

  /** @param {Setting} setting */
  function isFadingIn({ element }) {
    return element.getAnimations().some(({ effect, playState }) => {
      if (!(effect instanceof KeyframeEffect) || playState !== "running") return false;
      const last = effect.getKeyframes().at(-1);
      return Number(effect.getComputedTiming().endTime) <= 3000 && Number(last?.opacity) > FAINTEST_OPACITY;
    });
  }

  /** @param {string} clip A computed `clip`, in which `auto` stands for the box's own edge. */
  function isEmptyRect(clip) {
    const [top = NaN, right = NaN, bottom = NaN, left = NaN] = clip.slice("rect(".length).split(",").map(parseFloat);
    return right - left <= 1 || bottom - top <= 1;
  }

  /** @param {string} clipPath @param {DOMRect} box */
  function isEmptyShape(clipPath, { width, height }) {
    const [, shape, list = ""] = /^(\w+)\(([^()]*?)(?: round .*| at .*)?\)/.exec(clipPath) ?? [];
    const terms = list.split(/[ ,]+/).filter((term) => /\d/.test(term));
    /** @param {string | undefined} term @param {number} whole */
    const pixels = (term = "", whole) => parseFloat(term) * (term.endsWith("%") ? whole / 100 : 1);
    if (shape === "circle" || shape === "ellipse") return terms.some((radius) => pixels(radius, width) <= 1);
    if (shape === "inset") {
      const [top, right = top, bottom = top, left = right] = terms;
      const across = width - pixels(left, width) - pixels(right, width);
      return across <= 1 || height - pixels(top, height) - pixels(bottom, height) <= 1;
    }
    /** @param {number} axis @param {number} whole */
    const spread = (axis, whole) => {
      const values = terms.filter((_, index) => index % 2 === axis).map((term) => pixels(term, whole));
      return Math.max(...values) - Math.min(...values);
    };
    return shape === "polygon" && (spread(0, width) <= 1 || spread(1, height) <= 1);
  }

  /** @param {Setting} setting */
  function boxOf(setting) {
    return (setting.box ??= setting.element.getBoundingClientRect());
  }

  /** @param {Edges} a @param {Edges} b @param {number} height */
  function overlaps(a, b, height) {
    return (
      Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
      Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > height
    );
  }

  /** @param {Edges} a @param {Edges} b @returns {Edges} */
  function intersection(a, b) {
    const [left, top] = [Math.max(a.left, b.left), Math.max(a.top, b.top)];
    return { left, top, right: Math.min(a.right, b.right), bottom: Math.min(a.bottom, b.bottom) };
  }
})();
