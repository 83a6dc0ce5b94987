// Recognises the fields whose values never leave the page: passwords, one-time codes and cards.
(() => {
  if ("isSecret" in /** @type {object} */ (gannet)) return;

  /**
   * What such fields are called, in their attributes or labels.
   * @type {[SecretKind, RegExp][]}
   */
  const NAMES = [
    ["one-time-code", /\b(t?otp|2fa|mfa)\b|one ?time ?(code|pass)/],
    ["one-time-code", /(verification|authentication|authenticator|sms|recovery|backup) ?code/],
    ["card", /\b(cvv|cvc|csc|ccv)2?\b|\b(card|cc) ?(num(ber)?|no|exp\w*)\b/],
    ["card", /security ?code|(credit|debit) ?card$|номер карты/],
    ["password", /pass ?(word|wd|phrase|code|wort)|\b(pwd|pw)\b|^pass$|\bpin\b(?! ?code)/],
    ["password", /contraseña|mot de passe|senha|пароль|密码|パスワード|비밀번호/],
  ];
  const TEXT_TYPES = new Set(["text", "password", "tel", "number", "month"]);
  /** Shorter passwords are too likely to be ordinary words of the page. */
  const SHORTEST_REMEMBERED = 6;

  /**
   * A field stays secret when a "show" button changes its type.
   * @type {WeakMap<Element, SecretKind>}
   */
  const known = new WeakMap();
  /**
   * Other such buttons swap the field for a new one, or for plain text.
   * @type {Set<string>}
   */
  const passwords = new Set();

  new MutationObserver((changes) => {
    for (const { target, oldValue } of changes) {
      if (oldValue?.toLowerCase() === "password") known.set(/** @type {Element} */ (target), "password");
    }
  }).observe(document, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });

  gannet.secretKind = (element) => {
    const isField = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
    if (!isField) return element instanceof HTMLSelectElement ? declaredKind(element) : undefined;
    const kind = known.get(element) ?? declaredKind(element) ?? apparentKind(element);
    if (!kind) return kindOfValue(element);
    known.set(element, kind);
    if (kind === "password" && element.value.length >= SHORTEST_REMEMBERED) passwords.add(element.value);
    return kind;
  };

  gannet.isSecret = (element) => gannet.secretKind(element) !== undefined;

  gannet.isPassword = (text) => passwords.size > 0 && passwords.has(text.trim());

  /** @param {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} field @returns {SecretKind | undefined} */
  function declaredKind(field) {
    const autocomplete = field.getAttribute("autocomplete")?.toLowerCase() ?? "";
    if (autocomplete.includes("one-time-code")) return "one-time-code";
    if (/\bcc-(number|csc|exp)/.test(autocomplete)) return "card";
    // Sites put `new-password` on any field to switch autofill off, so it proves nothing.
    return field.type === "password" || autocomplete.includes("current-password") ? "password" : undefined;
  }

  /** @param {HTMLInputElement | HTMLTextAreaElement} field @returns {SecretKind | undefined} */
  function apparentKind(field) {
    const masking = getComputedStyle(field).getPropertyValue("-webkit-text-security");
    if (masking && masking !== "none") return "password";
    if (!TEXT_TYPES.has(field.type)) return undefined;
    if (isDigitBox(field)) return "one-time-code";
    const attributes = ["name", "id", "aria-label", "placeholder"].map((name) => field.getAttribute(name));
    const names = [...attributes, field.labels?.[0]?.textContent].map(wordsOf).filter((name) => name.length < 40);
    const named = NAMES.find(([, pattern]) => names.some((name) => pattern.test(name)))?.[0];
    const isUnnamedNewPassword = field.autocomplete === "new-password" && !names.some(Boolean);
    return named ?? (isUnnamedNewPassword ? "password" : undefined);
  }

  /** @param {HTMLInputElement | HTMLTextAreaElement} field @returns {SecretKind | undefined} */
  function kindOfValue({ type, value }) {
    if (!TEXT_TYPES.has(type)) return undefined;
    if (gannet.isPassword(value)) return "password";
    return isCardNumber(value.replace(/[ -]/g, "")) ? "card" : undefined;
  }

  /**
   * One of a short row of boxes that take a character each.
   * @param {HTMLInputElement | HTMLTextAreaElement} field
   */
  function isDigitBox(field) {
    if (field.maxLength !== 1) return false;
    const boxes = field.parentElement?.parentElement?.querySelectorAll('input[maxlength="1"]').length ?? 0;
    return boxes >= 4 && boxes <= 8;
  }

  /**
   * By its length, its first digit and Luhn's checksum.
   * @param {string} digits
   */
  function isCardNumber(digits) {
    if (!/^[2-6]\d{14,18}$/.test(digits)) return false;
    const weighted = [...digits].reverse().map((digit, place) => Number(digit) * (1 + (place % 2)));
    return weighted.reduce((sum, value) => sum + (value > 9 ? value - 9 : value), 0) % 10 === 0;
  }

  /**
   * `cardNumber` and `card_number` become `card number`.
   * @param {string | null | undefined} name
   */
  function wordsOf(name) {
    return (name ?? "")
      .replace(/([a-z])([A-Z])/g, "$1 $2")
      .replace(/[\s_\-.:*[\]]+/g, " ")
      .trim()
      .toLowerCase();
  }
})();
