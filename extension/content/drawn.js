// Recognises by their shape and style the controls that a page draws, and does not declare.
(() => {
  if (gannet.drawn) return;

  const { INVISIBLE, BLOCK, BOXED, CONCEALED, ON_HOVER } = gannet.flags;

  const WORD = /^\s*[a-z][a-z\d_]+\s*$/;
  const ICON_FONT = /^[^,]*(?:\bicons?\b|icomoon|(?:material|google) symbols|awesome)/i;
  const ICON_CLASS = /\b(?:material-(?:icons|symbols)|google-symbols)/;

  gannet.drawn = { switchState, editorAround, isLigature };

  /** @param {Setting} setting @param {boolean} isNamed Its class calls it one. */
  function switchState(setting, isNamed) {
    const { element, tag, style, cursor, flags } = setting;
    const mayBe = isNamed || tag === "button" || (cursor === "pointer" && flags & (BLOCK | BOXED));
    if (!mayBe || !style || flags & INVISIBLE || tag === "a" || !(element instanceof HTMLElement)) return undefined;
    if (element.childElementCount > 3 || element.textContent.trim().length > 3) return undefined;
    const box = (setting.box ??= element.getBoundingClientRect());
    const isOblong = box.height >= 10 && box.height <= 44 && box.width >= box.height * 1.4 && box.width <= box.height * 3;
    if (!isOblong || hasOwnState(element)) return undefined;
    if (!isNamed && parseFloat(style.borderTopLeftRadius) < box.height / 3) return undefined;
    const knob = knobOf(element, box);
    return knob === undefined ? undefined : knob > box.width / 2 !== (style.direction === "rtl");
  }

  /**
   * It says whether it is on, or is only the skin of a checkbox that does.
   * @param {HTMLElement} element
   */
  function hasOwnState(element) {
    const isSkin = element.closest("label")?.control || element.previousElementSibling?.matches("input[type=checkbox]");
    return Boolean(isSkin || element.closest("[aria-checked]") || element.matches("input, :has(input, [aria-checked])"));
  }

  /**
   * How far from the track's left edge the middle of its knob is.
   * @param {HTMLElement} track @param {DOMRect} box
   */
  function knobOf(track, box) {
    // A knob on its way would be read as where it came from.
    for (const each of track.getAnimations({ subtree: true })) if (each instanceof CSSTransition) each.finish();
    const parts = [...track.querySelectorAll(":not(svg, svg *, img)")].filter((part) => !part.textContent.trim());
    const drawn = [track, ...parts].flatMap((owner) => ["::before", "::after"].map((part) => pseudoBox(owner, part)));
    const isKnob = (/** @type {DOMRect | undefined} */ knob) =>
      knob !== undefined &&
      knob.height >= box.height / 2 &&
      Math.abs(knob.width - knob.height) <= 2 &&
      Math.abs(knob.x + knob.width / 2 - (box.x + box.width / 2)) >= box.width / 10;
    const knob = [...parts.filter(isPainted).map((part) => part.getBoundingClientRect()), ...drawn].find(isKnob);
    return knob && knob.x + knob.width / 2 - box.x;
  }

  /** @param {Element} element */
  function isPainted(element) {
    return gannet.paint.parse(getComputedStyle(element).backgroundColor)[3] > 0;
  }

  /** @param {Element} owner @param {string} pseudo */
  function pseudoBox(owner, pseudo) {
    const { content, left, marginLeft, width, height, transform, translate } = getComputedStyle(owner, pseudo);
    if (content !== '""') return undefined;
    const pixels = (/** @type {string} */ length) => parseFloat(length) || 0;
    const shift = pixels(left) + pixels(marginLeft) + pixels(translate) + new DOMMatrix(transform).e;
    return new DOMRect(owner.getBoundingClientRect().x + shift, 0, pixels(width), pixels(height));
  }

  /** @param {Setting} setting */
  function editorAround(setting) {
    const { element, style, parent, flags } = setting;
    if (!style || flags & (CONCEALED | ON_HOVER)) return undefined;
    const own = element.getBoundingClientRect();
    const isRoomy = (/** @type {DOMRect} */ box) => box.width >= 60 && box.height >= 14;
    const isCaret = !isRoomy(own) || Boolean(flags & INVISIBLE);
    for (let above = parent, climbs = 0; isCaret && above && climbs < 3; above = above.parent, climbs++) {
      const box = (above.box ??= above.element.getBoundingClientRect());
      if (!isRoomy(box) || above.flags & INVISIBLE) continue;
      // A field that is there to catch robots lies outside its form, or among other fields.
      const isInside = own.left >= box.left - 2 && own.left <= box.right && Math.abs(own.top - box.top) <= box.height + 20;
      const isAlone = above.element.querySelectorAll("input, textarea, select").length === 1;
      const floats = setting.floats || (parent !== above && parent?.style?.overflow === "hidden");
      return isInside && isAlone && floats && above.tag !== "body" ? above : undefined;
    }
    return undefined;
  }

  /** @param {string} text @param {CSSStyleDeclaration} style @param {Element} element */
  function isLigature(text, style, element) {
    if (text.length > 40 || !WORD.test(text)) return false;
    return ICON_CLASS.test(element.getAttribute("class") ?? "") || ICON_FONT.test(style.fontFamily);
  }
})();
