// A mouse made of synthetic events, with the effects that browsers keep for real ones.

/* exported Mouse */

const Mouse = (() => {
  /** How far a held pointer moves before a drag begins. */
  const DRAG_THRESHOLD = 4;
  /** Each button's number, and its part in `buttons`. */
  const BUTTONS = { left: [0, 1], middle: [1, 4], right: [2, 2] };
  /** @type {Click} */
  const PLAIN = { button: "left", count: 1, held: [] };

  /** The click under way. Its `count` is that of the presses so far. */
  let manner = PLAIN;
  let at = { x: 0, y: 0 };
  let movement = { movementX: 0, movementY: 0 };
  /** @type {HTMLElement[]} What the pointer is over, innermost first. */
  let hovered = [];
  /** @type {{ target: HTMLElement, from: Point, muted: boolean, native: boolean } | undefined} */
  let press;
  /** @type {HTMLElement | undefined} */
  let captor;
  /** @type {{ source: HTMLElement, data: DataTransfer, over: HTMLElement | null, wanted: boolean } | undefined} */
  let drag;

  /** @param {string} type */
  function details(type) {
    const spreads = !/^(pointer|mouse)(enter|leave)$/.test(type);
    const { altKey, ctrlKey, metaKey, shiftKey } = manner.held.at(-1) ?? {};
    const [button, buttons] = BUTTONS[manner.button];
    return {
      ...{ altKey, ctrlKey, metaKey, shiftKey, button: /down|up|click|menu/.test(type) ? button : 0 },
      ...{ bubbles: spreads, cancelable: spreads, composed: spreads, view: window, ...movement },
      ...{ clientX: at.x, clientY: at.y, screenX: screenX + at.x, screenY: screenY + at.y },
      ...{ buttons: press ? buttons : 0, detail: /^mouse(down|up)|click$/.test(type) ? manner.count : 0 },
    };
  }

  /**
   * Each of these returns whether the page let the event take its course.
   * @param {Element} target
   * @param {string} type
   * @param {Element | null} [relatedTarget]
   */
  function pointerEvent(target, type, relatedTarget) {
    const button = /down|up|click|menu/.test(type) ? details(type).button : -1;
    const pointer = { pointerId: 1, pointerType: "mouse", isPrimary: true, pressure: press ? 0.5 : 0, button };
    return target.dispatchEvent(new PointerEvent(type, { ...details(type), ...pointer, relatedTarget }));
  }

  /** @type {typeof pointerEvent} */
  function mouseEvent(target, type, relatedTarget) {
    return target.dispatchEvent(new MouseEvent(type, { ...details(type), relatedTarget }));
  }

  /** @type {typeof pointerEvent} */
  function dragEvent(target, type) {
    return target.dispatchEvent(new DragEvent(type, { ...details(type), dataTransfer: drag?.data }));
  }

  /** @param {HTMLElement} target */
  function cross(target) {
    const [before, after] = [hovered, Tree.lineage(target)];
    const [previous] = before;
    if (previous === target) return;
    hovered = after;
    for (const [send, device] of /** @type {const} */ ([
      [pointerEvent, "pointer"],
      [mouseEvent, "mouse"],
    ])) {
      if (previous) send(previous, `${device}out`, target);
      for (const left of before) if (!after.includes(left)) send(left, `${device}leave`, target);
      send(target, `${device}over`, previous);
      for (const next of after.toReversed()) if (!before.includes(next)) send(next, `${device}enter`, previous);
    }
    Hover.mark(after);
  }

  function beginDrag() {
    if (!press?.native || Math.hypot(at.x - press.from.x, at.y - press.from.y) < DRAG_THRESHOLD) return;
    const source = Tree.lineage(press.target).find((each) => each.draggable);
    if (!source) return;
    press.native = false;
    drag = { source, data: new DataTransfer(), over: null, wanted: false };
    if (dragEvent(source, "dragstart")) pointerEvent(source, "pointercancel");
    else drag = undefined;
  }

  /** @param {NonNullable<typeof drag>} current */
  function dragOver(current) {
    const target = Tree.at(at);
    dragEvent(current.source, "drag");
    if (target !== current.over) {
      if (target) dragEvent(target, "dragenter");
      if (current.over) dragEvent(current.over, "dragleave");
      current.over = target;
    }
    current.wanted = target !== null && !dragEvent(target, "dragover");
  }

  /** A native slider follows the pointer for as long as it is held. */
  function slide() {
    const slider = press?.native && press.target;
    if (!(slider instanceof HTMLInputElement) || slider.type !== "range") return undefined;
    const { left, width } = slider.getBoundingClientRect();
    const [least, most, before] = [Number(slider.min || 0), Number(slider.max || 100), slider.value];
    slider.valueAsNumber = least + ((at.x - left) / width) * (most - least);
    if (slider.value !== before) Tree.fire(slider, "input");
    return slider;
  }

  /** Two clicks select a word, and three a paragraph. @param {HTMLElement} target */
  function selectText(target) {
    if (manner.count < 2 || manner.button !== "left") return;
    if (target.matches("input, textarea")) return void (manner.count > 2 && /** @type {HTMLInputElement} */ (target).select());
    const [caret, selection] = [document.caretPositionFromPoint(at.x, at.y), getSelection()];
    if (!caret || !target.contains(caret.offsetNode) || getComputedStyle(target).userSelect === "none") return;
    if (manner.count > 2) return selection?.selectAllChildren(target);
    const words = new Intl.Segmenter(undefined, { granularity: "word" }).segment(caret.offsetNode.nodeValue ?? "");
    const word = words.containing(caret.offset);
    if (word) selection?.setBaseAndExtent(caret.offsetNode, word.index, caret.offsetNode, word.index + word.segment.length);
  }

  const under = () => (captor?.isConnected ? captor : (Tree.at(at) ?? document.documentElement));

  return {
    /** @param {Point} point */
    move(point) {
      movement = { movementX: point.x - at.x, movementY: point.y - at.y };
      at = point;
      if (drag) return dragOver(drag);
      const target = under();
      cross(target);
      pointerEvent(target, "pointermove");
      if (!press?.muted) mouseEvent(target, "mousemove");
      slide();
      beginDrag();
    },

    async down() {
      const target = under();
      const current = { target, from: at, muted: false, native: manner.button === "left" };
      press = current;
      cross(target);
      current.muted = !pointerEvent(target, "pointerdown");
      // Frameworks draw in microtasks, which run between real events.
      await undefined;
      const isAllowed = current.muted || mouseEvent(target, "mousedown");
      current.native &&= isAllowed;
      if (isAllowed && !current.muted) Focus.press(target);
      if (isAllowed) selectText(target);
      slide();
      await undefined;
      if (manner.button === "right") pointerEvent(under(), "contextmenu");
    },

    async up() {
      const [released, slider, target] = [press, slide(), under()];
      press = captor = undefined;
      if (drag) {
        if (drag.over) dragEvent(drag.over, drag.wanted ? "drop" : "dragleave");
        dragEvent(drag.source, "dragend");
        drag = undefined;
        return;
      }
      pointerEvent(target, "pointerup");
      if (!released?.muted) mouseEvent(target, "mouseup");
      if (slider) Tree.fire(slider, "change");
      await undefined;
      const pressed = released?.target.isConnected ? released.target : target;
      const shared = Tree.lineage(target).find((each) => Tree.holds(each, pressed));
      if (!shared || Tree.closest(shared, ":disabled:not(fieldset)")) return;
      Focus.around(() => pointerEvent(shared, manner.button === "left" ? "click" : "auxclick"));
      await undefined;
      if (manner.button !== "left" || manner.count !== 2) return;
      Focus.around(() => mouseEvent(shared.isConnected ? shared : under(), "dblclick"));
    },

    /**
     * Aims and presses in one go, so that not even a moving element gets away.
     * @param {number} id
     * @param {Point | null} offset
     * @param {Click} click
     * @returns {Promise<Press>}
     */
    async click(id, offset, click) {
      const sight = Target.sight(id, null, "press", offset);
      if (sight.is !== "clear") return { landing: "missed" };
      if (sight.x !== at.x || sight.y !== at.y) Mouse.move({ x: sight.x, y: sight.y });
      Guard.begin(id, offset, click);
      Keys.hold(click.held, true);
      for (let count = 1; count <= click.count; count++) {
        manner = { ...click, count };
        await Mouse.down();
        await Mouse.up();
      }
      manner = PLAIN;
      Keys.hold(click.held, false);
      return Guard.end();
    },

    /**
     * Stands in for `setPointerCapture`, which knows only real pointers.
     * @param {HTMLElement | undefined} element
     */
    capture(element) {
      if (press) captor = element;
      return press !== undefined;
    },

    /** @param {EventTarget | undefined} element */
    isCapturedBy: (element) => captor !== undefined && captor === element,
  };
})();
