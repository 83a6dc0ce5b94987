// Lets the engine call a page's scripts by name. Web pages cannot send these messages.

/* exported Serving */

const Serving = (() => {
  const Reading = {
    /** @param {Ruling[]} rulings @param {boolean} mayAsk @param {SendAhead} [sendAhead] */
    capture: (rulings, mayAsk, sendAhead) => ({ text: gannet.capture("read", rulings, mayAsk, sendAhead) }),
    captions: gannet.captions,
  };
  /** @type {Pick<Scripts, "Reading" | "Frames"> & Partial<Scripts>} */
  const scripts = { Reading, Frames };

  /** @param {Call} call @param {SendAhead} [sendAhead] Only a port carries more than the reply. */
  async function answer({ script, method, args, document: expected, hearsAhead }, sendAhead) {
    await Dialogs.closed();
    try {
      if (typeof expected === "number" && expected !== gannet.documentId) throw new Refusal();
      // The engine puts the rest in, and asks again.
      if (!scripts[script]) return {};
      return { Ok: (await /** @type {any} */ (scripts[script])[method](...args, ...(hearsAhead ? [sendAhead] : []))) ?? null };
    } catch (thrown) {
      const reason = `the page could not be worked (${thrown}). Observe it, and try another way`;
      return { Err: (thrown instanceof Refusal ? thrown : new Refusal(reason)).error };
    }
  }

  chrome.runtime.onMessage.addListener((call, _sender, reply) => {
    if (!call?.script) return false;
    answer(call).then(reply);
    return true;
  });

  chrome.runtime.onConnect.addListener((port) => {
    let isOpen = true;
    port.onDisconnect.addListener(() => void (isOpen = false));
    port.onMessage.addListener(async ({ id, call }) => {
      /** @param {object} message */
      const post = (message) => isOpen && port.postMessage({ id, ...message });
      post(await answer(call, (ahead) => post({ ahead })));
    });
  });

  return {
    /** @param {Omit<Scripts, "Reading" | "Frames">} acting */
    add: (acting) => Object.assign(scripts, acting),
  };
})();
