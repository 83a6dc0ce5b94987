// Holds on to the files that a page makes, since it may revoke one's address as soon as it has clicked the link.

/* exported Downloads */

const Downloads = (() => {
  const MOST_HELD = 16;

  /** @type {Map<string, Blob>} By address. */
  const held = new Map();
  /** @type {Map<string, Promise<Blob | undefined>>} Those that were clicked, until they are read. */
  const clicked = new Map();
  let count = 0;

  /**
   * @template T
   * @param {Map<string, T>} map
   * @param {string} key
   * @param {T} value
   */
  function remember(map, key, value) {
    map.set(key, value);
    for (const oldest of [...map.keys()].slice(0, -MOST_HELD)) map.delete(oldest);
  }

  /**
   * By hand, because a page's Content-Security-Policy may forbid fetching it.
   * @param {string} url
   */
  function decode(url) {
    const comma = url.indexOf(",");
    const [head, body] = [url.slice("data:".length, comma), url.slice(comma + 1).split("#")[0] ?? ""];
    const text = body.replace(/%([\da-f]{2})/gi, (_, code) => String.fromCharCode(parseInt(code, 16)));
    const bytes = Uint8Array.from(/;\s*base64$/i.test(head) ? atob(text) : text, (each) => each.charCodeAt(0));
    return new Blob([bytes], { type: head.replace(/;\s*base64$/i, "") });
  }

  /** @param {string} url */
  async function find(url) {
    try {
      if (url.startsWith("data:")) return decode(url);
      return held.get(url) ?? (await (await fetch(url)).blob());
    } catch {
      return undefined;
    }
  }

  /**
   * @param {Blob} blob
   * @returns {Promise<string>}
   */
  const base64Of = (blob) =>
    new Promise((resolve, reject) => {
      const reader = new FileReader();
      reader.onload = () => resolve(String(reader.result).replace(/^.*,/, ""));
      reader.onerror = reject;
      reader.readAsDataURL(blob);
    });

  return {
    /** @param {AbortSignal} signal */
    listen(signal) {
      const hear = (/** @type {Event} */ event) => {
        const [url, blob] = /** @type {CustomEvent} */ (event).detail ?? [];
        if (typeof url === "string" && blob instanceof Blob) remember(held, url, blob);
      };
      window.addEventListener("gannet:blob", hear, { signal });
      signal.addEventListener("abort", () => [held, clicked].forEach((map) => map.clear()));
    },

    /**
     * Returns what `read` will find the file by. A server's address stays as it is.
     * @param {string} url
     */
    hold(url) {
      if (!/^(blob|data):/.test(url)) return url;
      const key = `made:${++count}`;
      remember(clicked, key, find(url));
      return key;
    },

    /**
     * Whether going to this address saves a file that the page made.
     * @param {string} url
     */
    isSaved: (url) => /csv|tab-separated|octet-stream|zip|\/vnd\./.test(held.get(url)?.type ?? ""),

    /**
     * A `Made` in Rust.
     * @param {string} key
     * @param {number} limit
     */
    async read(key, limit) {
      const blob = await (key.startsWith("made:") ? clicked.get(key) : find(key));
      clicked.delete(key);
      if (!blob) return { is: "gone" };
      return blob.size > limit ? { is: "tooLarge" } : { is: "read", type: blob.type, base64: await base64Of(blob) };
    },
  };
})();
