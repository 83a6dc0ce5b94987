// Loads the runner: the agent, driven from the command line.

const bindings = await import(chrome.runtime.getURL("wasm/gannet-runner.js"));
await bindings.default({ module_or_path: chrome.runtime.getURL("wasm/gannet-runner_bg.wasm") });

export {};
