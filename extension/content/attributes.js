// Chooses the attributes worth sending, and writes the live state of controls over them.
(() => {
  if ("describe" in /** @type {object} */ (gannet)) return;

  const { CLICKABLE, DRAGGABLE, DROP_ZONE, SECRET, FILLED, INERT } = gannet.flags;
  const { field, naming } = gannet.records;

  /** @param {string} list */
  const setOf = (list) => new Set(list.split(" "));

  const FOR_ACTING = setOf(
    "alt colspan contenteditable controls for href id label list max min multiple name open placeholder readonly " +
      "required role rowspan scope size tabindex title type xlink:href xlink:title",
  );
  /** Those that name an element, tell it from its like, or hold its state. */
  const TELLING_DATA =
    /^data-(?:.*-)?(?:(?:test)?id|key|index|idx|action|route|tab|field|name|test|cy|qa|colou?r|state|title|tooltip|placeholder)$/;
  /** An action that is no click is written `input->search#run`. */
  const CLICK_ACTION = /^[\w#.:-]+$|\bclick->/;
  const LONGEST_CLASSES = 200;
  /** Live state replaces these, or they would mislead about a page whose style is known. */
  const NEVER = setOf("checked d disabled hidden points selected srcdoc style value");
  const HANDLERS = setOf(
    "onclick ondblclick onmousedown onmouseup onpointerdown onmouseover onmouseenter oncontextmenu " +
      "ng-click data-ng-click @click x-on:click wire:click hx-get hx-post data-toggle data-bs-toggle",
  );
  const ANNOTATIONS = setOf("role aria-label tabindex contenteditable");
  const OPENING = setOf("role aria-controls aria-expanded data-toggle data-bs-toggle");
  const DROP_HANDLERS = setOf("ondrop ondragover dropzone aria-dropeffect");
  const CLICKABLE_CLASS = /(?:^|[ _-])(?:btn|button|clickable|close|add|remove|delete)(?: |$)/i;
  const DRAGGABLE_CLASS = /(?:^|[ _-])(?:draggable|(?:drag|sortable|slider)-handle)(?: |$)/i;
  const DROP_CLASS = /(?:^|[ _-])drop(?:pable|-?zone|-?area|-?target)?(?: |$)/i;
  const SWITCH_CLASS = /switch|toggle/i;
  const DRAG_CURSOR = /^(?:grab|move|all-scroll|(?:col|row|ew|ns)-resize)$/;
  const LONGEST_VALUE = 8000;
  const isChildFrame = window !== window.top;

  /** A page has few different names and classes, and many elements. */
  const attributeNamed = gannet.memoized((name) => ({
    naming: naming(name),
    isForReading: !NEVER.has(name) && !name.startsWith("on") && !name.startsWith("#"),
    isForActing: (FOR_ACTING.has(name) || name.startsWith("aria-") || TELLING_DATA.test(name)) && !DROP_HANDLERS.has(name),
    annotates: ANNOTATIONS.has(name),
    mayOpen: OPENING.has(name),
    flags: (DROP_HANDLERS.has(name) ? DROP_ZONE : 0) | (HANDLERS.has(name) ? CLICKABLE : 0) | (name === "inert" ? INERT : 0),
  }));
  const classesOf = gannet.memoized((classes) => {
    /** @param {RegExp} pattern @param {number} flag */
    const hint = (pattern, flag) => (pattern.test(classes) ? flag : 0);
    // The first says what kind of thing it is, and the last what state it is in.
    const ends = `${classes.slice(0, LONGEST_CLASSES / 2)} ${classes.slice(-LONGEST_CLASSES / 2)}`;
    return {
      value: field(classes.length > LONGEST_CLASSES ? ends : classes),
      flags: hint(CLICKABLE_CLASS, CLICKABLE) | hint(DRAGGABLE_CLASS, DRAGGABLE) | hint(DROP_CLASS, DROP_ZONE),
      namesSwitch: SWITCH_CLASS.test(classes),
    };
  });
  const CLASS = naming("class");
  // Elements have so many different prototypes that finding these on each is slow.
  const { getAttribute, getAttributeNames } = Element.prototype;

  gannet.describe = (setting, fields) => {
    const flags = setting.purpose === "act" ? describeForActing(setting, fields) : describeForReading(setting, fields);
    return setting.kind.hasState ? flags | describeState(setting, (name, value) => put(setting, fields, name, value)) : flags;
  };

  /** @typedef {(name: string, value: string) => void} Emit */

  /** @param {Setting} setting @param {Output} fields @param {string} name @param {string} value */
  function put(setting, fields, name, value) {
    const { naming, annotates } = attributeNamed(name);
    setting.isAnnotated ||= annotates;
    fields.push(naming, field(value));
  }

  /** @param {Setting} setting @param {Output} fields */
  function describeForReading(setting, fields) {
    const { element, tag } = setting;
    const names = getAttributeNames.call(element);
    for (let index = 0; index < names.length; index++) {
      const name = names[index];
      const { naming, isForReading, mayOpen } = attributeNamed(name);
      setting.isAnnotated ||= mayOpen;
      if (!isForReading && !(name === "value" && tag === "li")) continue;
      const value = getAttribute.call(element, name) ?? "";
      // The addresses of a frame are read as part of the page around it.
      const isAddress = isChildFrame && (name === "href" || name === "src");
      if (value.length < LONGEST_VALUE) fields.push(naming, field((isAddress && URL.parse(value, document.baseURI)?.href) || value));
    }
    // A player's children are not captured.
    const isPlayer = tag === "video" || tag === "audio";
    const source = isPlayer && !element.hasAttribute("src") && element.querySelector("source");
    if (source) put(setting, fields, "src", source.src);
    return 0;
  }

  /** @param {Setting} setting @param {Output} fields */
  function describeForActing(setting, fields) {
    const { element } = setting;
    let flags = flagsOfCursor(setting);
    let classes;
    const names = getAttributeNames.call(element);
    for (let index = 0; index < names.length; index++) {
      const name = names[index];
      if (name === "class") {
        classes = classesOf(getAttribute.call(element, name) ?? "");
        continue;
      }
      const attribute = attributeNamed(name);
      flags |= attribute.flags;
      if (attribute.isForActing) {
        const value = attributeOf(element, name);
        if (name === "data-action" && CLICK_ACTION.test(value)) flags |= CLICKABLE;
        setting.isAnnotated ||= attribute.annotates;
        setting.isLabelled ||= name === "aria-labelledby";
        fields.push(attribute.naming, field(value));
      } else if (name === "draggable" && element.getAttribute(name) === "true") flags |= DRAGGABLE;
      else if (name === "src") put(setting, fields, name, URL.parse(attributeOf(element, name), document.baseURI)?.href ?? "");
    }
    const isOn = gannet.drawn.switchState(setting, classes?.namesSwitch ?? false);
    if (isOn !== undefined) put(setting, fields, "#switch", String(isOn));
    if (!classes?.value) return flags;
    fields.push(CLASS, classes.value);
    return flags | classes.flags;
  }

  /** @param {Element} element @param {string} name */
  function attributeOf(element, name) {
    return getAttribute.call(element, name)?.slice(0, 500) ?? "";
  }

  /**
   * The cursor is inherited, so it says something only where it changes.
   * @param {Setting} setting
   */
  function flagsOfCursor(setting) {
    const { style, parent, cursor: inherited } = setting;
    if (!style || !parent) return 0;
    const cursor = (setting.cursor = style.cursor);
    if (cursor === "auto") return 0;
    if (cursor === inherited && (parent.names || parent.parent?.cursor === cursor || !isListed(setting, parent))) return 0;
    if (cursor === "pointer") return CLICKABLE;
    return DRAG_CURSOR.test(cursor) ? DRAGGABLE : 0;
  }

  /**
   * A list may set the cursor once for all of its items. The badges and cells of a row are no list.
   * @param {Setting} setting @param {Setting} parent
   */
  function isListed(setting, parent) {
    if (setting.tag === "li" || setting.tag === "tr") return true;
    const isAlike = (/** @type {Element | null} */ end) => end?.classList[0] === setting.element.classList[0];
    const isUniform = isAlike(parent.element.firstElementChild) && isAlike(parent.element.lastElementChild);
    return isUniform && isOneOfAKind(setting) && !isOneOfAKind(parent);
  }

  /** @param {Setting} setting */
  function isOneOfAKind({ element, tag }) {
    if (tag === "li" || tag === "tr") return true;
    const sibling = element.nextElementSibling ?? element.previousElementSibling;
    return element.classList.length > 0 && sibling !== null && gannet.areAlike(sibling, element) && tag !== "td";
  }

  /** @param {Setting} setting @param {Emit} emit */
  function describeState({ element, tag }, emit) {
    switch (tag) {
      case "body":
        if (document.designMode === "on") emit("contenteditable", "");
        return 0;
      case "progress":
      case "meter":
        if (element.hasAttribute("value")) emit("value", element.getAttribute("value") ?? "");
        return 0;
      case "option":
        if (element instanceof HTMLOptionElement && isChosen(element)) emit("selected", "");
    }
    if (element.matches(":disabled")) emit("disabled", "");
    if (element.matches(":user-invalid")) emit("aria-invalid", "true");
    return "value" in element && tag !== "button" && tag !== "option" ? describeField(element, emit) : 0;
  }

  /** @param {HTMLOptionElement} option */
  function isChosen(option) {
    const select = option.selected && option.closest("select");
    return select && !gannet.isSecret(select);
  }

  /** @param {Element & {value: unknown}} control @param {Emit} emit */
  function describeField(control, emit) {
    if (gannet.isSecret(control)) return SECRET | (control.value ? FILLED : 0);
    if (control instanceof HTMLTextAreaElement) emit("value", control.value);
    if (!(control instanceof HTMLInputElement)) return 0;
    if (control.checked) emit("checked", "");
    if (control.indeterminate && control.type === "checkbox") emit("aria-checked", "mixed");
    if (control.files) emit("value", Array.from(control.files, (file) => file.name).join(", "));
    else if (control.value || control.hasAttribute("value")) emit("value", control.value);
    return 0;
  }
})();
