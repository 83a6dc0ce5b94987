// Rich editors, and code editors, which draw their text themselves and take input through a hidden field.

/* exported Editors */

const Editors = (() => {
  /** @param {Element} element */
  const isTiny = ({ clientWidth, clientHeight }) => clientWidth < 12 || clientHeight < 4;

  /** @param {HTMLElement} field */
  function catchesInput(field) {
    if (field.editContext) return true;
    if (!field.matches("textarea")) return false;
    const { opacity, color } = getComputedStyle(field);
    const wrapper = field.parentElement;
    const isClipped = wrapper !== null && isTiny(wrapper) && getComputedStyle(wrapper).overflow !== "visible";
    return isTiny(field) || isClipped || opacity === "0" || /^rgba.*, 0\)$/.test(color);
  }

  return {
    /** @param {HTMLElement} field */
    holdsCode: (field) =>
      catchesInput(field) ||
      (field.isContentEditable && !field.spellcheck && /monospace/.test(getComputedStyle(field).fontFamily)),

    /**
     * What a person sees of the editor that a hidden field belongs to.
     * @param {HTMLElement} field
     */
    boxOf: (field) =>
      catchesInput(field)
        ? Tree.lineage(field).slice(1, 5).find((each) => each !== document.body && !isTiny(each))
        : undefined,

    /**
     * The hidden field of the editor that an element is, or shows the lines of.
     * @param {HTMLElement} element
     * @returns {HTMLElement | undefined}
     */
    fieldOf(element) {
      const isLines = getComputedStyle(element).cursor === "text";
      for (const place of Tree.lineage(element).slice(0, isLines ? 12 : 1)) {
        const fields = Tree.all(place, "textarea:read-write, [role=textbox]").filter((each) => Tree.isShown(each) && catchesInput(each));
        const [only, other] = fields;
        const box = only && Editors.boxOf(only);
        if (only) return !other && (place === element || (box && Tree.holds(box, element))) ? only : undefined;
      }
      return undefined;
    },

    /**
     * Some rich editors take any run of line breaks in pasted text for one.
     * @param {HTMLElement} field
     * @param {string} text
     */
    hasDroppedBlankLines(field, text) {
      const lines = text.split("\n");
      const paragraphs = field.isContentEditable ? [...field.children].map(({ textContent }) => textContent) : [];
      return lines.includes("") && paragraphs.length > 0 && paragraphs.join("\n") === lines.filter(Boolean).join("\n");
    },

    /** @param {string} text */
    asParagraphs(text) {
      const escaped = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
      return escaped.split("\n").map((line) => `<p style="white-space: pre-wrap">${line}</p>`).join("");
    },

    selectAllKey: () => (navigator.platform.startsWith("Mac") ? "Meta+a" : "Control+a"),
  };
})();
