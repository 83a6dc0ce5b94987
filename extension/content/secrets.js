// Keeps the values of fields in the page until `gannet_page::secrets` has ruled that they are no secret.
(() => {
  if ("isSecret" in /** @type {object} */ (gannet)) return;

  const HOLDS_NO_TEXT = /^(?:hidden|checkbox|radio|button|submit|reset|image|file|range|color)$/;
  /** Shorter passwords are too likely to be ordinary words of the page. */
  const SHORTEST_REMEMBERED = 6;

  /** @type {Map<string, SecretKind | null>} By clues, so that a field that is drawn anew needs no new ruling. */
  const rulings = new Map();
  /** @type {Set<string>} */
  const unruled = new Set();
  /** @type {WeakSet<Element>} A "show" button changes a field's type. */
  const masked = new WeakSet();
  /** @type {WeakMap<Element, SecretKind>} A field may lose its signs, as a placeholder goes when it is typed in. */
  const ruled = new WeakMap();
  /** @type {Set<string>} Other such buttons swap the field for a new one, or for plain text. */
  const passwords = new Set();

  new MutationObserver((changes) => {
    for (const { target, oldValue } of changes) {
      if (oldValue?.toLowerCase() === "password") masked.add(/** @type {Element} */ (target));
    }
  }).observe(document, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });

  gannet.cluesOf = (field) => {
    const isField = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
    if (!(isField || field instanceof HTMLSelectElement) || HOLDS_NO_TEXT.test(field.type)) return undefined;
    const masking = getComputedStyle(field).getPropertyValue("-webkit-text-security");
    if (field.type === "password" || (masking && masking !== "none")) masked.add(field);
    const attributes = ["name", "id", "aria-label", "placeholder"].map((name) => field.getAttribute(name));
    const boxes = isField && field.maxLength === 1 ? field.parentElement?.parentElement : undefined;
    return {
      kind: field instanceof HTMLInputElement ? field.type : field.localName,
      autocomplete: shortened(field.getAttribute("autocomplete")),
      names: [...attributes, field.labels?.[0]?.textContent].map(shortened),
      wasMasked: masked.has(field),
      wasRuled: ruled.get(field),
      boxesInRow: boxes?.querySelectorAll('input[maxlength="1"]').length ?? 0,
      repeatsPassword: !masked.has(field) && gannet.isPassword(field.value),
      holdsCardNumber: isCardNumber(field.value.replace(/[ -]/g, "")),
    };
  };

  gannet.isSecret = (field) => {
    const clues = gannet.cluesOf(field);
    if (!clues) return false;
    const key = JSON.stringify(clues);
    const ruling = rulings.get(key);
    if (ruling === undefined) unruled.add(key);
    // What it holds for the moment makes no field secret for good.
    if (ruling && !clues.repeatsPassword && !clues.holdsCardNumber) ruled.set(field, ruling);
    const { value } = /** @type {HTMLInputElement} */ (field);
    if ((clues.wasMasked || ruling === "password") && value.length >= SHORTEST_REMEMBERED) passwords.add(value);
    return ruling !== null;
  };

  gannet.isPassword = (text) => passwords.size > 0 && passwords.has(text.trim());

  gannet.unruled = (fields = []) => {
    // The passwords must be known before a copy of one is met.
    for (const field of fields) if (field.matches("[type=password]")) gannet.isSecret(field);
    for (const field of fields) gannet.isSecret(field);
    const lines = [...unruled].filter((key) => !rulings.has(key)).join("\n");
    unruled.clear();
    return lines;
  };

  gannet.rule = (given) => {
    for (const [key, kind] of given) rulings.set(key, kind);
  };

  /** @param {string | null | undefined} text */
  function shortened(text) {
    return (text ?? "").replace(/\s+/g, " ").trim().slice(0, 80).toWellFormed();
  }

  /**
   * By its length, its first digit and Luhn's checksum. Only the answer may leave the page.
   * @param {string} digits
   */
  function isCardNumber(digits) {
    if (!/^[2-6]\d{14,18}$/.test(digits)) return false;
    const weighted = [...digits].reverse().map((digit, place) => Number(digit) * (1 + (place % 2)));
    return weighted.reduce((sum, value) => sum + (value > 9 ? value - 9 : value), 0) % 10 === 0;
  }
})();
