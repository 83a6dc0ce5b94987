// Chooses the attributes worth sending, and writes the live state of controls over them.
(() => {
  if ("describe" in /** @type {object} */ (gannet)) return;

  const { CLICKABLE, DRAGGABLE, DROP_ZONE, SECRET, FILLED, INERT } = gannet.flags;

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
  const DROP_HANDLERS = setOf("ondrop ondragover dropzone aria-dropeffect");
  const CLICKABLE_CLASS = /(?:^|[ _-])(?:btn|button|clickable|close|add|remove|delete)(?: |$)/i;
  const DRAGGABLE_CLASS = /(?:^|[ _-])(?:draggable|(?:drag|sortable|slider)-handle)(?: |$)/i;
  const DROP_CLASS = /(?:^|[ _-])drop(?:pable|-?zone|-?area|-?target)?(?: |$)/i;
  const DRAG_CURSOR = /^(?:grab|move|all-scroll|(?:col|row|ew|ns)-resize)$/;
  const LONGEST_VALUE = 8000;
  const isChildFrame = window !== window.top;

  gannet.describe = (setting, emit) => {
    const flags = setting.purpose === "act" ? describeForActing(setting, emit) : describeForReading(setting, emit);
    return flags | describeState(setting, emit);
  };

  /** @typedef {(name: string, value: string) => void} Emit */

  /** @param {Setting} setting @param {Emit} emit */
  function describeForReading({ element, tag }, emit) {
    for (const name of element.getAttributeNames()) {
      const isListValue = name === "value" && tag === "li";
      if ((NEVER.has(name) && !isListValue) || name.startsWith("on") || name.startsWith("#")) continue;
      const value = element.getAttribute(name) ?? "";
      // The addresses of a frame are read as part of the page around it.
      const isAddress = isChildFrame && (name === "href" || name === "src");
      if (value.length < LONGEST_VALUE) emit(name, (isAddress && URL.parse(value, document.baseURI)?.href) || value);
    }
    // A player's children are not captured.
    const source = (tag === "video" || tag === "audio") && !element.hasAttribute("src") && element.querySelector("source");
    if (source) emit("src", source.src);
    return 0;
  }

  /** @param {Setting} setting @param {Emit} emit */
  function describeForActing(setting, emit) {
    const { element } = setting;
    let flags = flagsOfCursor(setting);
    let classes = "";
    for (const name of element.getAttributeNames()) {
      if (name === "class") classes = element.getAttribute(name) ?? "";
      else if (DROP_HANDLERS.has(name)) flags |= DROP_ZONE;
      else if (FOR_ACTING.has(name) || name.startsWith("aria-")) emit(name, attributeOf(element, name));
      else if (TELLING_DATA.test(name)) {
        const value = attributeOf(element, name);
        if (name === "data-action" && CLICK_ACTION.test(value)) flags |= CLICKABLE;
        emit(name, value);
      } else if (HANDLERS.has(name)) flags |= CLICKABLE;
      else if (name === "draggable" && element.getAttribute(name) === "true") flags |= DRAGGABLE;
      else if (name === "inert") flags |= INERT;
      else if (name === "src") emit(name, URL.parse(attributeOf(element, name), document.baseURI)?.href ?? "");
    }
    const isOn = gannet.drawn.switchState(setting, classes);
    if (isOn !== undefined) emit("#switch", String(isOn));
    if (!classes) return flags;
    if (CLICKABLE_CLASS.test(classes)) flags |= CLICKABLE;
    if (DRAGGABLE_CLASS.test(classes)) flags |= DRAGGABLE;
    if (DROP_CLASS.test(classes)) flags |= DROP_ZONE;
    // The first says what kind of thing it is, and the last what state it is in.
    const isLong = classes.length > LONGEST_CLASSES;
    emit("class", isLong ? `${classes.slice(0, LONGEST_CLASSES / 2)} ${classes.slice(-LONGEST_CLASSES / 2)}` : classes);
    return flags;
  }

  /** @param {Element} element @param {string} name */
  function attributeOf(element, name) {
    return element.getAttribute(name)?.slice(0, 500) ?? "";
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
    const kind = element.classList[0];
    return kind !== undefined && sibling?.localName === tag && sibling.classList[0] === kind && tag !== "td";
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
        break;
      case "button":
      case "input":
      case "select":
      case "textarea":
        break;
      default:
        return 0;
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

  /** @param {Element & {value: unknown}} field @param {Emit} emit */
  function describeField(field, emit) {
    if (gannet.isSecret(field)) return SECRET | (field.value ? FILLED : 0);
    if (field instanceof HTMLTextAreaElement) emit("value", field.value);
    if (!(field instanceof HTMLInputElement)) return 0;
    if (field.checked) emit("checked", "");
    if (field.indeterminate && field.type === "checkbox") emit("aria-checked", "mixed");
    if (field.files) emit("value", Array.from(field.files, (file) => file.name).join(", "));
    else if (field.value || field.hasAttribute("value")) emit("value", field.value);
    return 0;
  }
})();
