// The tools that a page offers through WebMCP. Those of its frames are left out.

/* exported PageTools */

const PageTools = (() => {
  /**
   * @typedef {{name: string, window: Window}} Tool
   * @typedef {{getTools(): Promise<Tool[]>, executeTool(tool: Tool, input: object): Promise<unknown>}} ModelContext
   */

  const PATIENCE_MS = 15_000;
  const LONGEST_RESULT = 8000;

  /** @returns {ModelContext | undefined} */
  const context = () => /** @type {any} */ (document).modelContext;

  const offered = async () => (await context()?.getTools().catch(() => []))?.filter((tool) => tool.window === window) ?? [];

  return {
    list: async () => JSON.stringify((await offered()).map((tool) => ({ ...tool, window: undefined }))),

    /** @param {string} page The address that the policy has cleared. @param {string} name @param {string} input As JSON. */
    async call(page, name, input) {
      const tool = (await offered()).find((tool) => tool.name === name && new URL(page).origin === location.origin);
      if (!tool) throw new Refusal("the page no longer offers that tool. Observe it");
      const late = new Promise((end) => setTimeout(end, PATIENCE_MS, "It is still at work. Do not call it again."));
      const result = await Promise.race([context()?.executeTool(tool, JSON.parse(input)), late]);
      return `Its result: ${String(result ?? "none")}`.slice(0, LONGEST_RESULT).toWellFormed();
    },
  };
})();
