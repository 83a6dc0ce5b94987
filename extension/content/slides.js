// Knows a carousel's slides, which are hidden only until their turn comes. `html/style/slides.rs` has the same
// rules for a page that was fetched, where no row is cropped.
(() => {
  if (gannet.slides) return;

  const SLIDE_CLASS = /(?:slides?|(?:carousel|slider|slideshow)[_-]*(?:item|cell|card))(?:$|\s)/i;
  const HOLDER_CLASS = /(?:carousel|slider|slideshow)(?:$|\s)/i;
  /** What the common libraries put at each end, so that a carousel can go round. */
  const COPIES = ".slick-cloned, .swiper-slide-duplicate, .splide__slide--clone, .glide__slide--clone, .owl-item.cloned";
  /** How far below the box that crops it a row may be. */
  const DEEPEST_ROW = 3;
  const WIDEST_GAP = 100;

  const firstOf = gannet.getter(Element.prototype, "firstElementChild");
  const lastOf = gannet.getter(Element.prototype, "lastElementChild");
  const { getAttribute } = Element.prototype;

  /** @type {Set<Element>} */
  let copies = new Set();

  gannet.slides = {
    begin: () => void (copies = new Set(document.querySelectorAll(COPIES))),

    isCopy: (element) => copies.size > 0 && copies.has(element),

    isSlide(element) {
      if (isNamedSo(element)) return [element.previousElementSibling, element.nextElementSibling].some(isNamedSo);
      const isHeld = element.parentElement && HOLDER_CLASS.test(getAttribute.call(element.parentElement, "class") ?? "");
      return Boolean(isHeld) && gannet.twinsOf(element).length > 0;
    },

    rowIn(cropper) {
      /** @type {Element | null} */
      let holder = cropper;
      for (let depth = 0; holder && depth < DEEPEST_ROW; depth++) {
        /** @type {[Element | null, Element]} */
        const [first, last] = [firstOf.call(holder), lastOf.call(holder)];
        if (first && gannet.areAlike(first, last)) return rowFrom(first, last);
        // An arrow may stand before the row.
        holder = first?.localName === "button" || first?.localName === "a" ? first.nextElementSibling : first;
      }
      return undefined;
    },
  };

  /** @param {Element} first @param {Element} last */
  function rowFrom(first, last) {
    const [start, end] = [first.getBoundingClientRect(), last.getBoundingClientRect()];
    if (start.top >= end.bottom || end.top >= start.bottom) return undefined;
    const areSlides = [first, last].every(isNamedSo) || (Math.abs(start.width - end.width) <= 2 && isInFlow(last));
    return areSlides ? { left: Math.min(start.left, end.left), right: Math.max(start.right, end.right) } : undefined;
  }

  /** @param {Element | null} element */
  function isNamedSo(element) {
    if (!element) return false;
    return getAttribute.call(element, "aria-roledescription") === "slide" || SLIDE_CLASS.test(getAttribute.call(element, "class") ?? "");
  }

  /**
   * One that is put out of sight by itself is no slide.
   * @param {Element} element
   */
  function isInFlow(element) {
    const { position, left, marginLeft, transform } = getComputedStyle(element);
    const isShifted = [left, marginLeft].some((offset) => Math.abs(parseFloat(offset)) > WIDEST_GAP);
    return !isShifted && transform === "none" && position !== "absolute" && position !== "fixed";
  }
})();
