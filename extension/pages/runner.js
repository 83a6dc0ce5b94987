// Loads the runner: the agent, driven from the command line.

import init from "../wasm/gannet-runner.js";

init({ module_or_path: "/wasm/gannet-runner_bg.wasm" });
