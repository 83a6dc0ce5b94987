// Lets the engine call the scripts above by name. Web pages cannot send these messages.

(() => {
  /** @param {SendAhead} [sendAhead] */
  const pageCalls = (sendAhead) => ({
    /** @param {Purpose} purpose @param {Ruling[]} rulings @param {boolean} mayAsk */
    async capture(purpose, rulings, mayAsk) {
      // The browser looks the tools up while the page is walked.
      const isWorked = purpose === "act" && window === window.top;
      const tools = isWorked ? PageTools.list() : "";
      const text = gannet.capture(purpose, rulings, mayAsk, Watch.era(), sendAhead);
      return { text, stamp: isWorked ? Stamps.issue(gannet.trees) : 0, tools: await tools };
    },
    captions: gannet.captions,
    /** @param {number} steps */
    travel: (steps) => history.go(steps),
  });
  const seeing = { PageTools, Frames, Inspect, Points, Masks, Target, Watch, Hooks, StandIns, Downloads, Successors, Stamps };
  const acting = { Guard, Mouse, Scrolling, Focus, Keys, Editors, Fields, Edits, Files, Sliders, Choices };

  /** @param {Call} call @param {SendAhead} [sendAhead] Only a port carries more than the reply. */
  async function answer({ script, method, args, document: expected }, sendAhead) {
    /** @type {Scripts} */
    const scripts = { Page: pageCalls(sendAhead), ...seeing, ...acting };
    await Dialogs.closed();
    try {
      if (typeof expected === "number" && expected !== gannet.documentId) throw new Refusal();
      return { Ok: (await /** @type {any} */ (scripts[script])[method](...args)) ?? null };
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
      const reply = await answer(call, (ahead) => port.postMessage({ id, ahead }));
      if (isOpen) port.postMessage({ id, ...reply });
    });
  });
})();
