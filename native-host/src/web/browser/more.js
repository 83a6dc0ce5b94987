/**
 * Asks a list for more: presses the last button with this label, or without one scrolls by a screen.
 * Returns whether anything was done.
 * @param {string | null} label
 */
async (label) => {
  const drawn = () => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  const nameOf = (/** @type {HTMLElement} */ it) => (it.ariaLabel ?? it.textContent ?? "").replace(/\s+/g, " ").trim();
  const scroll = (/** @type {Element} */ box) => {
    const before = box.scrollTop;
    box.scrollBy({ top: box.clientHeight * 0.9, behavior: "instant" });
    return box.scrollTop !== before;
  };
  const all = [...document.body.querySelectorAll("*")].filter((it) => it instanceof HTMLElement);
  const button = all.findLast((it) => label && it.matches("a, button, [role=button]") && nameOf(it) === label && it.checkVisibility());
  button?.click();
  const boxes = all.filter((it) => it.scrollHeight > it.clientHeight && /auto|scroll/.test(getComputedStyle(it).overflowY));
  boxes.sort((one, other) => other.clientWidth * other.clientHeight - one.clientWidth * one.clientHeight);
  const isDone = label ? Boolean(button) : [document.scrollingElement ?? document.body, ...boxes.slice(0, 1)].map(scroll).includes(true);
  await drawn();
  return isDone;
};
