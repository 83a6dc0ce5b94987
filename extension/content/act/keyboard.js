// A keyboard made of synthetic events, with the effects that browsers keep for real ones.

/* exported Keys */

const Keys = (() => {
  /** Firefox announces an extension's editing commands with `beforeinput` by itself. Chromium does not. */
  const ANNOUNCES_EDITS = chrome.runtime.getURL("").startsWith("moz-");
  /** @type {Record<string, string>} */
  const SHORTCUTS = { a: "selectAll", z: "undo", y: "redo", b: "bold", i: "italic", u: "underline" };
  /** @type {Record<string, string>} */
  const INPUT_TYPES = { delete: "deleteContentBackward", forwardDelete: "deleteContentForward" };
  /** @type {Record<string, [Direction, number]>} Each key's direction, and how many screens it scrolls. */
  const MOTIONS = {
    ArrowUp: ["up", 0.1],
    ArrowDown: ["down", 0.1],
    ArrowLeft: ["left", 0.1],
    ArrowRight: ["right", 0.1],
    PageUp: ["up", 0.9],
    PageDown: ["down", 0.9],
    Home: ["top", 1],
    End: ["bottom", 1],
  };

  const target = () => Tree.focused() ?? document.documentElement;

  /**
   * @param {string} type
   * @param {Key} key
   */
  function send(type, key) {
    const charCode = type === "keypress" ? (key.text.codePointAt(0) ?? 0) : 0;
    const keyCode = charCode || key.keyCode;
    const spreading = { bubbles: true, cancelable: true, composed: true, view: window };
    return target().dispatchEvent(new KeyboardEvent(type, { ...key, ...spreading, charCode, keyCode, which: keyCode }));
  }

  /**
   * @param {string} command
   * @param {string} [data]
   */
  function edit(command, data) {
    const field = target();
    if (!Fields.takesText(field)) return;
    Focus.noteEdit(field);
    const inputType = INPUT_TYPES[command] ?? command;
    const notice = new InputEvent("beforeinput", { inputType, data, bubbles: true, cancelable: true, composed: true });
    if (ANNOUNCES_EDITS || field.dispatchEvent(notice)) document.execCommand(command, false, data);
  }

  /**
   * Returns whether the editor took the text as pasted. The clipboard is not touched.
   * @param {string} text
   * @param {string} [html]
   */
  function offerAsPaste(text, html) {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    if (html) clipboardData.setData("text/html", html);
    // Firefox has names of its own for the same.
    const content = { clipboardData, dataType: html ? "text/html" : "text/plain", data: html ?? text };
    const paste = new ClipboardEvent("paste", { ...content, bubbles: true, cancelable: true, composed: true });
    return !target().dispatchEvent(paste);
  }

  /**
   * @param {HTMLElement} element
   * @param {Key} key
   */
  function enter(element, key) {
    if (element.matches("textarea")) return edit("insertLineBreak");
    if (element.isContentEditable) return edit(key.shiftKey ? "insertLineBreak" : "insertParagraph");
    if (element.matches("a[href], button, summary, [type=submit], [type=button], [type=reset], [type=image]")) {
      return element.click();
    }
    if (!(element instanceof HTMLInputElement)) return;
    Focus.commit();
    if (!element.form) return;
    const button = Inspect.defaultButton(element.form);
    const fields = Inspect.controlsOf(element.form).filter((each) => each.matches("input") && Fields.takesText(each));
    if (button) button.click();
    else if (fields.length < 2) HTMLFormElement.prototype.requestSubmit.call(element.form);
  }

  function escape() {
    const popover = Tree.all(document, ":popover-open:not([popover=manual])").at(-1);
    const dialog = /** @type {HTMLDialogElement | undefined} */ (Tree.all(document, "dialog:modal").at(-1));
    if (popover) popover.hidePopover();
    else if (dialog?.dispatchEvent(new Event("cancel", { cancelable: true }))) dialog.close();
  }

  /**
   * @param {HTMLElement} element
   * @param {Key} key
   * @param {[Direction, number]} motion
   */
  function move(element, key, [direction, screens]) {
    const step = ["up", "left", "top"].includes(direction) ? -1 : 1;
    const far = key.key === "Home" || key.key === "End";
    const sideways = direction === "left" || direction === "right";
    if (element instanceof HTMLSelectElement) return Choices.step(element, far ? step * Infinity : step);
    if (element instanceof HTMLInputElement) {
      if (element.type === "radio") return nextRadio(element, step);
      if (element.type === "range") return Fields.step(element, far ? step * 1e6 : sideways ? step : -step);
      if (element.type === "number" && !far && !sideways) return Fields.step(element, -step);
    }
    if (element.isContentEditable) {
      const unit = far ? (key.ctrlKey ? "documentboundary" : "lineboundary") : sideways ? "character" : "line";
      return getSelection()?.modify(key.shiftKey ? "extend" : "move", step < 0 ? "backward" : "forward", unit);
    }
    if (!Fields.takesText(element)) return void Scrolling.near(element, direction, screens);
    moveCaret(/** @type {HTMLInputElement} */ (element), sideways ? step : step * Infinity, key.shiftKey);
  }

  /**
   * @param {HTMLInputElement} field
   * @param {number} step
   * @param {boolean} extending
   */
  function moveCaret(field, step, extending) {
    const { selectionStart: start, selectionEnd: end, value } = field;
    if (start === null || end === null) return;
    const collapses = start !== end && !extending && Number.isFinite(step);
    const caret = Math.max(0, Math.min(value.length, (step < 0 ? start : end) + (collapses ? 0 : step)));
    field.setSelectionRange(extending && step > 0 ? start : caret, extending && step < 0 ? end : caret);
  }

  /**
   * @param {HTMLInputElement} radio
   * @param {number} step
   */
  function nextRadio(radio, step) {
    const inputs = /** @type {HTMLInputElement[]} */ (Tree.all(document, "input[type=radio]:enabled"));
    const group = inputs.filter(({ name, form }) => name === radio.name && form === radio.form);
    const next = group.at((group.indexOf(radio) + step) % group.length);
    next?.focus();
    next?.click();
  }

  /** @param {Key} key */
  function takeEffect(key) {
    const [element, motion, shortcut] = [target(), MOTIONS[key.key], SHORTCUTS[key.key.toLowerCase()]];
    if (motion) move(element, key, motion);
    else if (key.key === "Enter") enter(element, key);
    else if (key.key === "Escape") escape();
    else if (key.key === "Backspace") edit("delete");
    else if (key.key === "Delete") edit("forwardDelete");
    else if (key.ctrlKey || key.metaKey) void (shortcut && document.execCommand(shortcut));
    else if (key.text && Fields.takesText(element)) edit("insertText", key.text);
    else if (key.key !== " ") return;
    else if (element.matches("button, summary, input")) element.click();
    else Scrolling.near(element, key.shiftKey ? "up" : "down", 0.9);
  }

  return {
    /**
     * @param {Key} key
     * @param {Key[]} held
     */
    async press(key, held) {
      Keys.hold(held, true);
      let allowed = true;
      Focus.around(() => (allowed = send("keydown", key) && (!key.text || send("keypress", key))));
      if (allowed && key.key === "Tab") Focus.advance(key.shiftKey ? -1 : 1);
      else if (allowed) Focus.around(() => takeEffect(key));
      await undefined;
      Focus.around(() => send("keyup", key));
      Keys.hold(held, false);
    },

    /**
     * @param {Key[]} modifiers
     * @param {boolean} down
     */
    hold(modifiers, down) {
      for (const key of down ? modifiers : modifiers.toReversed()) send(down ? "keydown" : "keyup", key);
    },

    /**
     * Enters text in a way that no editor indents, completes or corrects.
     * @param {string} text
     */
    async paste(text) {
      const field = target();
      const takesPaste = field.isContentEditable || Editors.holdsCode(field);
      if (!takesPaste || !offerAsPaste(text)) return Keys.insert(text);
      await undefined;
      if (!Editors.hasDroppedBlankLines(field, text)) return;
      Fields.selectAll(field);
      offerAsPaste(text, Editors.asParagraphs(text));
    },

    /**
     * Enters text at once, as an input method does.
     * @param {string} text
     */
    async insert(text) {
      if (!target().isContentEditable) return edit("insertText", text);
      for (const [index, line] of text.split("\n").entries()) {
        // Editors take a new paragraph for Enter, which in some sends the message.
        if (index) edit("insertLineBreak");
        await undefined;
        if (line) edit("insertText", line);
        await undefined;
      }
    },
  };
})();
