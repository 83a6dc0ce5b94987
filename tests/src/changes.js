// Changes a page as a redesign or a slow day would, and tells its server which elements are used.

/** @param {number} seed 0 changes nothing but the ids that a framework would generate. */
// eslint-disable-next-line no-unused-vars
function changePage(seed) {
  let state = seed + 1;
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  [random(), random()];
  /** @type {WeakMap<Element, number>} Where each element stood among its siblings, before any was moved. */
  const places = new WeakMap();

  /** @param {Element} parent */
  function visit(parent) {
    const children = [...parent.children];
    const fresh = children.filter((child) => !places.has(child));
    for (const child of fresh) {
      places.set(child, children.indexOf(child));
      if (!child.id && child.matches("a, button, input, select, tr, li")) child.id = `r${Math.floor(random() * 1e9)}`;
    }
    fresh.forEach(visit);
    if (seed && fresh.length === children.length) shuffle(children);
  }

  /** @param {Element[]} siblings Only records that say what they are. The cells of a row keep their columns. */
  function shuffle(siblings) {
    const kind = (/** @type {Element} */ it) => `${it.tagName} ${it.classList[0] ?? ""}`;
    const rows = siblings.filter((it) => kind(it) === kind(siblings[siblings.length >> 1]));
    const isListed = rows.every((it) => it.matches("tr, li, label, button, div[class]") && it.textContent?.trim());
    if (rows.length < 3 || !isListed) return;
    const slots = rows.map((row) => row.parentNode?.insertBefore(new Text(), row));
    for (const slot of slots) slot?.replaceWith(...rows.splice(Math.floor(random() * rows.length), 1));
  }

  function showBanner() {
    const banner = document.createElement("aside");
    const place = ["inset: 0", "inset: auto 0 0 0; height: 45%", "inset: 0 0 auto 0; height: 30%"][seed % 3];
    banner.style.cssText = `position: fixed; ${place}; z-index: 2147483647; background: #ffe; padding: 8px`;
    banner.innerHTML = "<p>We use cookies to improve this site.</p><button>Settings</button> <button>Accept all</button>";
    banner.lastElementChild?.addEventListener("click", () => banner.remove());
    banner.addEventListener("click", (event) => event.stopPropagation());
    places.set(banner, -1);
    document.body.append(banner);
  }

  /** @param {Element | null} element @returns {number[]} */
  const pathOf = (element) =>
    element && element !== document.body ? [...pathOf(element.parentElement), places.get(element) ?? 0] : [];
  for (const type of ["click", "input"]) {
    const report = (/** @type {Event} */ { target }) => {
      const path = pathOf(/** @type {Element} */ (target));
      if (path[0] !== -1) new Image().src = `/used?at=${path.join(".")}.&n=${performance.now()}`;
    };
    addEventListener(type, report, true);
  }

  addEventListener("DOMContentLoaded", () => {
    visit(document.body);
    const revisit = (/** @type {MutationRecord} */ { target }) => target instanceof Element && visit(target);
    new MutationObserver((records) => records.forEach(revisit)).observe(document.body, { childList: true, subtree: true });
    if (!seed) return;
    // No request tells that the page is not ready.
    document.body.style.display = "none";
    setTimeout(() => (document.body.style.display = ""), 300 + random() * 1200);
    setTimeout(showBanner, random() * 2200);
  });
}
