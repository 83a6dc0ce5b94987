// Offers the engine the scripts that act, which a page gets only when one of them is first needed.

(() => {
  const Page = {
    /** @param {Ruling[]} rulings @param {boolean} mayAsk @param {SendAhead} [sendAhead] */
    async capture(rulings, mayAsk, sendAhead) {
      // The browser looks the tools up while the page is walked.
      const isTop = window === window.top;
      const tools = isTop ? PageTools.list() : "";
      const text = gannet.capture("act", rulings, mayAsk, sendAhead);
      return { text, stamp: isTop ? Stamps.issue(gannet.trees) : 0, tools: await tools };
    },
    /** @param {number} steps */
    travel: (steps) => history.go(steps),
  };
  const watching = { Page, PageTools, Inspect, Points, Masks, Target, Watch, Hooks, StandIns, Downloads, Successors, Stamps };
  Serving.add({ ...watching, Guard, Mouse, Scrolling, Focus, Keys, Editors, Fields, Edits, Files, Sliders, Choices });
})();
