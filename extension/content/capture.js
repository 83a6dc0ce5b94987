// Walks the flat tree of this frame once, and returns it as one string. `gannet_page::capture` has the format.
(() => {
  if ("capture" in /** @type {object} */ (gannet)) return;

  const { UNRENDERED, INVISIBLE, COLLAPSED, FOCUSED, BLOCK, PREFORMATTED, ICON, EDITOR } = gannet.flags;
  const { records, layout, panels, drawn, getter } = gannet;
  const { field } = records;
  const { ELEMENT_NODE, TEXT_NODE } = Node;

  const BLANK = /^[ \t\n\r\f]*$/;
  const CONTENT_TOKEN = /url\("(?:[^"\\]|\\.)*"\)|"((?:[^"\\]|\\.)*)"|attr\(([\w-]+)\)|\//g;
  const DATA_SCRIPT = /^(application\/ld\+json|math\/tex)/i;
  const READ_LINK = /^(?:canonical|next)$/;
  const CONTROL_ROLES = "[role=button], [role=link], [role=tab], [role^=menuitem], [role=checkbox], [role=heading]";
  const SMALL_SUBTREE = 4;
  const WANTED_UNSEEN = "math, meta, title, script[type], [itemprop], [itemtype]";
  const RESTYLED = new Set(["checkbox", "radio", "file"]);
  const SCROLL = records.naming("#scroll");

  const firstChild = getter(Node.prototype, "firstChild");
  const nextSibling = getter(Node.prototype, "nextSibling");
  const nodeType = getter(Node.prototype, "nodeType");

  /**
   * An open element, and what remains of its children: a chain of siblings, or the nodes assigned to a slot.
   * @typedef {{setting: Setting, next: Node | null, assigned: Node[] | null}} Level
   */

  class Capture {
    /** @type {Output} */
    fields = ["gannet1", gannet.documentId, field(location.href), field(document.title)];
    /** @type {Setting[]} */
    settings = [];
    /**
     * The text that style does not hide.
     * @type {WalkedText[]}
     */
    texts = [];
    /** How many elements and texts there have been. */
    count = 0;
    /** @type {Output} */
    amendments = [];
    /**
     * Elements that names depend on, and which are therefore sent even if they are hidden.
     * @type {Set<Element>}
     */
    wanted = new Set();
    /** @type {Map<Document | ShadowRoot, number>} */
    scopes = new Map([[document, 0]]);
    focused = focusedElement();
    hasDialog = false;
    /**
     * The editor that the walk is in, where white space may count.
     * @type {Setting | undefined}
     */
    editor;
    /** How many fields there were at the latest edge of a paragraph, where white space says nothing. */
    edge = this.fields.length;
    /**
     * The outermost listing that the walk is in.
     * @type {Setting | undefined}
     */
    listing;
    /**
     * For each pseudo-element, the classes of links that were seen to add nothing.
     * @type {Record<"::before" | "::after", Set<string>>}
     */
    barren = { "::before": new Set(), "::after": new Set() };

    /** @param {Purpose} purpose */
    constructor(purpose) {
      this.acts = purpose === "act";
      this.modals = this.acts ? gannet.openModals() : [];
    }

    walkAll() {
      const screen = layout.screen(this.acts ? "act" : "read");
      this.walk(document.documentElement, screen);
      gannet.trees = [...this.scopes.keys()];
      if (this.acts) this.addWanted(screen);
    }

    /** @type {Amend} */
    amend = (at, flags) => void (flags && this.amendments.push("!", at, flags));

    /** @param {Element} root @param {Setting} parent */
    walk(root, parent) {
      /** @type {Level[]} */
      const levels = [{ setting: parent, next: null, assigned: [root] }];
      for (let level = levels[0]; level; level = levels[levels.length - 1]) {
        const node = level.assigned ? level.assigned.pop() : level.next;
        if (!node) {
          levels.pop();
          if (levels.length) this.close(level.setting);
          continue;
        }
        if (!level.assigned) level.next = nextSibling.call(node);
        const setting = level.setting.tag === "details" ? settingInDetails(node, level.setting) : level.setting;
        if (!setting) continue;
        const type = nodeType.call(node);
        if (type === TEXT_NODE) this.text(/** @type {Text} */ (node), setting);
        else if (type === ELEMENT_NODE) {
          const opened = this.open(/** @type {Element} */ (node), setting);
          if (opened) levels.push(this.childrenOf(opened));
        }
      }
    }

    /** @param {Element} element @param {Setting} parent */
    open(element, parent) {
      const known = gannet.knownOf(element);
      const { kind } = known;
      const { tag } = kind;
      if (this.skips(element, kind, parent)) return null;
      const setting = layout.enter(element, known, parent);
      if (tag === "area") setting.flags &= ~UNRENDERED;
      if (setting.flags & UNRENDERED && this.acts && parent.style && !mattersHidden(setting)) return null;

      const id = this.acts || kind.isFrame ? gannet.idOf(element, known) : 0;
      const flagsAt = this.fields.push(kind.opening, id, this.scopeOf(element), 0) - 1;
      setting.at = ++this.count;
      setting.flags |= gannet.describe(setting, this.fields);
      const scroll = parent.parent ? setting.scroll : parent.scroll;
      if (scroll) this.fields.push(SCROLL, scroll);
      if (element === this.focused) setting.flags |= FOCUSED;
      // Many a page has a picture of no size, and the engine reads a tree again if it is amended.
      const place = kind.isPicture && setting.style ? layout.placeOfBox(setting) : 0;
      this.fields[flagsAt] = setting.flags | place;
      this.settings.push(setting);
      const isShown = !(setting.flags & (UNRENDERED | INVISIBLE));
      if (this.acts) this.prepareNames(setting);
      else if (isShown && (setting.isAnnotated || tag === "button")) panels.noteShown(element);
      if (this.acts && (setting.isAnnotated || tag === "textarea")) this.noteEditor(setting);
      if (tag === "pre" || setting.flags & PREFORMATTED) this.listing ??= setting;
      this.noteEdge(setting);
      return setting;
    }

    /** @param {Setting} setting */
    noteEdge({ kind, flags, floats }) {
      const isShownBlock = (flags & (BLOCK | INVISIBLE | UNRENDERED)) === BLOCK && !floats;
      if (isShownBlock && !this.listing && !this.editor && kind.isParagraph) this.edge = this.fields.length;
    }

    /** @param {Setting} setting */
    noteEditor(setting) {
      const box = setting.tag === "textarea" ? drawn.editorAround(setting) : undefined;
      if (box) this.amend(box.at, EDITOR | layout.placeOfBox(box));
      this.editor ??= /** @type {HTMLElement} */ (setting.element).isContentEditable ? setting : box;
    }

    /** @param {Element} element @param {Kind} kind @param {Setting} parent */
    skips(element, { tag, isShape, isIgnored }, parent) {
      if (this.modals.length && parent.style && this.isBehindModal(element)) return true;
      if (tag === "script") return this.acts || !DATA_SCRIPT.test(element.getAttribute("type") ?? "");
      if (tag === "head") return this.acts || window !== window.top;
      if (tag === "link") return !READ_LINK.test(element.getAttribute("rel") ?? "") && !element.hasAttribute("itemprop");
      if (tag === "input") return /** @type {HTMLInputElement} */ (element).type === "hidden";
      if (tag === "option" || tag === "optgroup") return getComputedStyle(element).display === "none";
      if (isShape) return !this.acts || (parent.names && !isLabelled(element));
      return isIgnored;
    }

    /** @param {Element} element */
    isBehindModal(element) {
      const isKin = (/** @type {Element} */ modal) => modal.contains(element) || Node.prototype.contains.call(element, modal);
      return !this.modals.some(isKin) && Node.prototype.getRootNode.call(element) === document;
    }

    /** @param {Setting} setting */
    prepareNames(setting) {
      const { element, tag, kind, isAnnotated } = setting;
      this.hasDialog ||= tag === "dialog" || (isAnnotated && Boolean(element.getAttribute("role")?.endsWith("dialog")));
      const label = tag === "label" && setting.style && element instanceof HTMLLabelElement ? element : null;
      if (label?.control && isRestyled(label.control)) this.wanted.add(label.control);
      if (setting.isLabelled) for (const source of labellersOf(element)) this.wanted.add(source);
      setting.names ||= kind.isNamedByContent || (isAnnotated && element.matches(CONTROL_ROLES));
      this.generated(setting, "::before");
    }

    /** @param {Setting} setting @returns {Level} */
    childrenOf(setting) {
      const { element, tag, kind } = setting;
      setting.firstChild = firstChild.call(element);
      const isShut = kind.isLeaf || (!this.acts && setting.flags & UNRENDERED && this.isWorthless(setting));
      if (isShut) return { setting, next: null, assigned: null };
      // Options have no boxes while their list is shut.
      if (tag === "select") setting = { ...setting, style: null, flags: setting.flags | (setting.style ? layout.placeOfBox(setting) : 0) };
      const assigned = tag === "slot" && element instanceof HTMLSlotElement ? element.assignedNodes() : null;
      if (assigned?.length) return { setting, next: null, assigned: Array.from(assigned).reverse() };
      const shadow = kind.mayHost ? this.shadowOf(setting) : null;
      if (shadow) this.scopes.set(shadow, this.scopes.size);
      return { setting, next: shadow ? firstChild.call(shadow) : setting.firstChild, assigned: null };
    }

    /**
     * Chromium takes as long to say that there is none as to give ten styles.
     * @param {Setting} setting
     */
    shadowOf({ element, kind, known }) {
      if (known.rootlessIn === gannet.era) return null;
      const shadow = gannet.shadowOf(element, kind);
      if (!shadow && !kind.isCustom && gannet.era) known.rootlessIn = gannet.era;
      return shadow;
    }

    /**
     * Of what is not rendered, the reader wants only formulas, what describes the page, and short names.
     * @param {Setting} setting
     */
    isWorthless({ element, parent }) {
      const isLarge = Boolean(parent?.style) && element.getElementsByTagName("*")[SMALL_SUBTREE] !== undefined;
      return isLarge && !element.querySelector(WANTED_UNSEEN);
    }

    /** @param {Setting} setting */
    close(setting) {
      if (this.acts) this.generated(setting, "::after");
      if (setting === this.editor) this.editor = undefined;
      if (setting === this.listing) this.listing = undefined;
      this.fields.push(">");
      this.noteEdge(setting);
    }

    /** @param {Text} node @param {Setting} setting The parent's. */
    text(node, setting) {
      const { data } = node;
      let flags = setting.flags & (UNRENDERED | INVISIBLE | COLLAPSED);
      if (this.editor && setting.style?.whiteSpaceCollapse !== "collapse") flags |= PREFORMATTED;
      if (BLANK.test(data)) {
        const counts = this.acts ? flags & PREFORMATTED : this.listing;
        if (this.edge !== this.fields.length) this.addText(flags, counts ? data : " ");
        return;
      }
      if (this.acts && setting.style && drawn.isLigature(data, setting.style, setting.element)) flags |= ICON;
      const isLaidOut = setting.style !== null && !(flags & INVISIBLE);
      // Most text that only its place or size hides is here, and the engine reads a tree again if it is amended.
      const box = isLaidOut && (setting.isAdrift || setting.tag === "button") ? layout.boxOfText(node) : null;
      if (box) flags |= layout.placeOfText(box, setting) & INVISIBLE;
      this.addText(flags, gannet.isPassword(data) ? "••••••" : field(data));
      if (isLaidOut && !(flags & INVISIBLE)) this.texts.push({ node, setting, at: this.count, box });
    }

    /** @param {number} flags @param {string} text One field. */
    addText(flags, text) {
      this.fields.push("'", flags, text);
      this.count++;
    }

    /**
     * Text from a style sheet, which counts only towards a name.
     * @param {Setting} setting @param {"::before" | "::after"} pseudo
     */
    generated({ element, style, names, tag, kind }, pseudo) {
      if (!names || !style || kind.isPicture) return;
      // Asking is slow, and a rule that adds words to an element with words of its own goes by a class or an id.
      const classes = element.getAttribute("class") ?? "";
      const isOrdinary = tag !== "label" && !element.id && element.hasChildNodes();
      if (isOrdinary && (!classes || this.barren[pseudo].has(classes))) return;
      const generated = getComputedStyle(element, pseudo);
      const { content } = generated;
      if (content === "none" && isOrdinary && tag === "a") this.barren[pseudo].add(classes);
      if (content === "none" || generated.display === "none") return;
      const text = textOfContent(content, element);
      const gap = generated.display === "inline" ? "" : " ";
      const flags = drawn.isLigature(text, generated, element) ? INVISIBLE | ICON : INVISIBLE;
      if (text) this.addText(flags, field(gap + text + gap));
    }

    /** @param {Setting} screen */
    addWanted(screen) {
      if (!this.wanted.size) return;
      const sent = new Set(this.settings.map(({ element }) => element));
      const hidden = { ...screen, parent: screen, style: null, flags: UNRENDERED };
      for (const element of this.wanted) if (!sent.has(element)) this.walk(element, hidden);
    }

    /**
     * Ids are unique only within one tree.
     * @param {Element} element
     */
    scopeOf(element) {
      return this.scopes.size > 1 ? (this.scopes.get(/** @type {Document} */ (element.getRootNode())) ?? 0) : 0;
    }
  }

  gannet.capture = (purpose = "act", rulings = [], mayAsk = false, sendAhead = undefined) => {
    gannet.rule(rulings);
    const unruled = gannet.unruled(["input", "textarea", "select"].flatMap((tag) => [...document.getElementsByTagName(tag)]));
    if (unruled && mayAsk) return `?${unruled}`;
    const capture = new Capture(purpose);
    const take = () => {
      if (document.documentElement) capture.walkAll();
      // Only the walk finds the fields in shadow trees.
      const inShadows = gannet.unruled();
      if (inShadows && mayAsk) return `?${inShadows}`;
      const tree = records.joined(capture.fields);
      sendAhead?.(tree);
      gannet.measure(capture, capture.amend);
      gannet.forgetRemoved();
      return `${sendAhead ? "" : tree}${records.joined(capture.amendments)}.`;
    };
    return capture.acts ? gannet.hoverRules.unhiding(take) : take();
  };

  /**
   * What a shut `details` holds is collapsed for reading, and absent for acting.
   * @param {Node} node @param {Setting} parent
   */
  function settingInDetails(node, parent) {
    const { element } = parent;
    if (element.hasAttribute("open") || node === element.querySelector(":scope > summary")) return parent;
    return parent.purpose === "read" ? { ...parent, flags: parent.flags | COLLAPSED } : null;
  }

  /**
   * Whether an element with no box may still give a name, or be the real control behind a drawn one.
   * @param {Setting} setting
   */
  function mattersHidden({ element, tag, names }) {
    return tag === "label" || tag === "title" || isRestyled(element) || (names && !!element.querySelector("input"));
  }

  /**
   * Pages hide these and draw their own.
   * @param {Element} element
   */
  function isRestyled(element) {
    return element instanceof HTMLInputElement && RESTYLED.has(element.type);
  }

  /** @param {Element} shape */
  function isLabelled(shape) {
    return shape.hasChildNodes() || shape.hasAttribute("aria-label") || shape.hasAttribute("aria-labelledby");
  }

  /** @param {Element} element */
  function labellersOf(element) {
    const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
    const ids = element.getAttribute("aria-labelledby")?.split(/\s+/) ?? [];
    return ids.flatMap((id) => root.getElementById(id) ?? []);
  }

  /**
   * The strings of a computed `content`, or of its alternative text after a slash.
   * @param {string} content @param {Element} element
   */
  function textOfContent(content, element) {
    let text = "";
    for (const [token, string, name] of content.matchAll(CONTENT_TOKEN)) {
      if (token === "/") text = " ";
      else if (name) text += element.getAttribute(name) ?? "";
      else if (string) text += string.replace(/\\[\da-f]{1,6} ?|\\(.)/g, (_, escaped) => escaped ?? " ");
    }
    return text;
  }

  function focusedElement() {
    let focused = document.activeElement;
    for (let inner = focused; inner; inner = gannet.shadowOf(inner)?.activeElement ?? null) focused = inner;
    return focused;
  }
})();
