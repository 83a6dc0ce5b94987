// Finds text that is laid out in plain view and still cannot be seen, for the way that it is painted.
(() => {
  if (gannet.paint) return;

  const { INVISIBLE, FIXED, ON_SCREEN } = gannet.flags;

  /** The largest difference in any channel that the eye misses. */
  const SAME_COLOUR = 16;
  const FAINTEST = 0.1;
  const PICTURES = new Set(["img", "video", "canvas", "svg", "iframe", "object", "embed"]);
  /** @type {Colour} */
  const CLEAR = [0, 0, 0, 0];
  /** @type {Colour} What a gradient or a pattern counts as. */
  const GREY = [128, 128, 128, 1];

  /** Takes a computed colour. */
  const parse = gannet.memoized((text) => (text.endsWith(")") ? convert(text) : CLEAR));
  /** @type {OffscreenCanvasRenderingContext2D | null | undefined} */
  let palette;

  gannet.paint = { parse, unseen: (runs, settings) => [...blendedIn(runs, settings), ...paintedOver(runs, settings)] };

  /** @param {Run[]} runs @param {Setting[]} settings */
  function blendedIn(runs, settings) {
    /** @type {Setting[] | undefined} */
    let painters;
    return runs.filter((run) => {
      const ink = (run.setting.ink ??= inkOf(run.setting));
      const isClear = ink[3] <= FAINTEST;
      if (!(isClear || isLostOn(ink, groundOf(run.setting).colour)) || hasEffects(run.setting, ink)) return false;
      if (isClear) return true;
      // Light text often lies over a picture that is not its ancestor.
      painters ??= settings.filter(paints);
      return !painters.some((painter) => setsOff(painter, run, ink));
    });
  }

  /**
   * Text under a blank patch, or sunk below its background. Only the screen can be tested.
   * @param {Run[]} runs @param {Setting[]} settings
   */
  function paintedOver(runs, settings) {
    const placed = settings.filter((setting) => setting.floats && !(setting.flags & (FIXED | INVISIBLE)));
    const suspects = placed.filter(
      ({ element, style }) => Number(style?.zIndex) < 0 || (!element.hasChildNodes() && isOpaque(element)),
    );
    if (!suspects.length) return [];
    return runs.filter((run) => {
      const isSuspect = run.place & ON_SCREEN && !run.setting.names && suspects.some((box) => holds(box, run));
      if (!isSuspect) return false;
      const stack = document.elementsFromPoint(...centreOf(run));
      return stack.slice(0, Math.max(stack.indexOf(run.setting.element), 0)).some((above) => isLid(above, run));
    });
  }

  /**
   * A fixed box moves on when the page scrolls, and a menu closes.
   * @param {Element} element @param {Run} run
   */
  function isLid(element, { box }) {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    if (left > box.left + 2 || top > box.top + 2 || right < box.right - 2 || bottom < box.bottom - 2) return false;
    const { position } = getComputedStyle(element);
    const passes =
      position === "fixed" || position === "sticky" || (position === "absolute" && element.hasChildNodes());
    return !passes && element !== document.body && isOpaque(element);
  }

  /** @param {Element} element */
  function isOpaque(element) {
    const { backgroundColor, opacity } = getComputedStyle(element);
    return opacity === "1" && parse(backgroundColor)[3] === 1;
  }

  /** @param {Setting} setting @param {Run} run */
  function holds(setting, run) {
    const { left, top, right, bottom } = (setting.box ??= setting.element.getBoundingClientRect());
    const [x, y] = centreOf(run);
    return left <= x && x <= right && top <= y && y <= bottom;
  }

  /** @param {Run} run @returns {[number, number]} */
  function centreOf({ box }) {
    return [box.left + box.width / 2, box.top + box.height / 2];
  }

  /** @param {Setting} setting @returns {Colour} */
  function inkOf({ element, style, opacity, isAdrift }) {
    const ink = (isAdrift && element instanceof SVGElement ? style?.fill : style?.webkitTextFillColor) ?? "";
    const colour = ink.startsWith("url") ? GREY : parse(ink);
    return opacity === 1 ? colour : [colour[0], colour[1], colour[2], colour[3] * opacity];
  }

  /** @param {Setting} setting @returns {Ground} */
  function groundOf(setting) {
    const layers = [];
    let above = setting;
    for (; !above.ground && above.parent; above = above.parent) {
      const colour = parse(above.style?.backgroundColor ?? "");
      if (colour[3] === 1) {
        above.ground = { colour, owner: above };
        break;
      }
      layers.push({ owner: above, colour });
    }
    let ground = (above.ground ??= { colour: canvasColour(), owner: above });
    for (const { owner, colour } of layers.reverse()) {
      if (colour[3] > 0) ground = { colour: blend(colour, ground.colour), owner: ground.owner };
      owner.ground = ground;
    }
    return ground;
  }

  /** @returns {Colour} */
  function canvasColour() {
    const meta = document.querySelector('meta[name="color-scheme"]')?.getAttribute("content") ?? "";
    const schemes = getComputedStyle(document.documentElement).colorScheme + meta;
    const isWanted = !schemes.includes("light") || matchMedia("(prefers-color-scheme: dark)").matches;
    // A frame with no background shows its parent's, which its own ink was chosen for.
    const [red, green, blue] = parse(getComputedStyle(document.body ?? document.documentElement).color);
    const isOnDark = window !== window.top && Math.min(red, green, blue) > 200;
    return (schemes.includes("dark") && isWanted) || isOnDark ? [18, 18, 18, 1] : [255, 255, 255, 1];
  }

  /**
   * Whether a shadow, an outline or an ancestor's picture shows the text.
   * @param {Setting} setting @param {Colour} ink
   */
  function hasEffects(setting, ink) {
    const { colour: ground, owner } = groundOf(setting);
    const { style } = setting;
    const stroke = parseFloat(style?.webkitTextStrokeWidth ?? "") > 0 ? style?.webkitTextStrokeColor : "";
    const edges = `${style?.textShadow} ${stroke}`.match(/\w+\([^)]*\)/g) ?? [];
    if (edges.some((edge) => !isLostOn(parse(edge), ground))) return true;
    for (let /** @type {Setting | null} */ above = setting; above && above !== owner.parent; above = above.parent) {
      if (above.style?.backgroundClip.includes("text")) return true;
      if (ink[3] > FAINTEST && hasBackdrop(above, ink)) return true;
    }
    return false;
  }

  /** @param {Setting} setting @param {Colour} ink */
  function hasBackdrop({ element, style }, ink) {
    if (style?.backgroundImage !== "none" || style.mixBlendMode !== "normal") return true;
    return ["::before", "::after"].some((pseudo) => {
      const style = getComputedStyle(element, pseudo);
      return style.content !== "none" && contrasts(style, ink);
    });
  }

  /** @param {Setting} setting */
  function paints({ tag, style, flags }) {
    if (!style || flags & INVISIBLE) return false;
    return PICTURES.has(tag) || parse(style.backgroundColor)[3] > 0 || style.backgroundImage !== "none";
  }

  /**
   * Whether the painter lies between the run and its ground.
   * @param {Setting} painter @param {Run} run @param {Colour} ink
   */
  function setsOff(painter, run, ink) {
    if (!holds(painter, run)) return false;
    const { setting } = run;
    const { owner } = groundOf(setting);
    // A fixed box that is not the run's own, such as a modal's backdrop, is over it and not behind it.
    const isOverlay = painter.style?.position === "fixed" && Number(painter.style.zIndex) > 0;
    if (isOverlay || !isInside(painter, owner) || isInside(setting, painter)) return false;
    return PICTURES.has(painter.tag) || (painter.style !== null && contrasts(painter.style, ink));
  }

  /** @param {Setting} setting @param {Setting} ancestor */
  function isInside(setting, ancestor) {
    /** @type {Setting | null} */
    let above = setting;
    while (above && above !== ancestor) above = above.parent;
    return above !== null;
  }

  /** @param {CSSStyleDeclaration} style @param {Colour} ink */
  function contrasts({ backgroundImage, backgroundColor }, ink) {
    const colour = parse(backgroundColor);
    return backgroundImage !== "none" || (colour[3] > FAINTEST && !isLostOn(ink, colour));
  }

  /** @param {Colour} ink @param {Colour} ground */
  function isLostOn(ink, ground) {
    const difference = Math.max(
      Math.abs(ink[0] - ground[0]),
      Math.abs(ink[1] - ground[1]),
      Math.abs(ink[2] - ground[2]),
    );
    return difference * ink[3] <= SAME_COLOUR;
  }

  /** @param {Colour} over @param {Colour} under @returns {Colour} */
  function blend([red, green, blue, alpha], under) {
    const rest = 1 - alpha;
    return [red * alpha + under[0] * rest, green * alpha + under[1] * rest, blue * alpha + under[2] * rest, 1];
  }

  /** @param {string} text @returns {Colour} */
  function convert(text) {
    const isRgb = text.startsWith("rgb");
    const [red = 0, green = 0, blue = 0, alpha = 1] = isRgb ? (text.match(/[\d.]+/g) ?? []).map(Number) : draw(text);
    return [red, green, blue, isRgb ? alpha : alpha / 255];
  }

  /**
   * Lets a canvas convert the other colour spaces.
   * @param {string} text
   */
  function draw(text) {
    palette ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    if (!palette) return [];
    palette.clearRect(0, 0, 1, 1);
    palette.fillStyle = text;
    palette.fillRect(0, 0, 1, 1);
    const { data } = palette.getImageData(0, 0, 1, 1);
    return [data[0], data[1], data[2], data[3]];
  }
})();
