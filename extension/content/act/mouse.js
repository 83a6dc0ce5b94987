// A mouse made of synthetic events, with the effects that browsers keep for real ones.

/* exported Mouse */

const Mouse = (() => {
  /** How far a held pointer moves before a drag begins. */
  const DRAG_THRESHOLD = 4;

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
    return {
      ...{ bubbles: spreads, cancelable: spreads, composed: spreads, view: window, ...movement },
      ...{ clientX: at.x, clientY: at.y, screenX: screenX + at.x, screenY: screenY + at.y },
      ...{ buttons: press ? 1 : 0, detail: /^(mousedown|mouseup|click)$/.test(type) ? 1 : 0 },
    };
  }

  /**
   * Each of these returns whether the page let the event take its course.
   * @param {Element} target
   * @param {string} type
   * @param {Element | null} [relatedTarget]
   */
  function pointerEvent(target, type, relatedTarget) {
    const button = /down|up|click/.test(type) ? 0 : -1;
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
      const current = { target, from: at, muted: false, native: true };
      press = current;
      cross(target);
      current.muted = !pointerEvent(target, "pointerdown");
      // Frameworks draw in microtasks, which run between real events.
      await undefined;
      current.native = current.muted || mouseEvent(target, "mousedown");
      if (current.native && !current.muted) Focus.press(target);
      slide();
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
      if (shared && !Tree.closest(shared, ":disabled:not(fieldset)")) Focus.around(() => pointerEvent(shared, "click"));
    },

    /**
     * Aims and presses in one go, so that not even a moving element gets away.
     * @param {number} id
     */
    async click(id) {
      const sight = Target.sight(id, null, "press");
      if (sight.is !== "clear") return "missed";
      if (sight.x !== at.x || sight.y !== at.y) Mouse.move({ x: sight.x, y: sight.y });
      await Mouse.down();
      await Mouse.up();
      return "hit";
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
