// Loads the file reader, and answers one message: a file's bytes, and what is known of it as JSON.
import init, { read } from "./wasm/gannet-file-worker.js";

self.onmessage = async (/** @type {MessageEvent<[Uint8Array, string]>} */ { data }) => {
  try {
    await init({ module_or_path: "/wasm/gannet-file-worker_bg.wasm" });
    self.postMessage(read(...data));
  } catch {
    // A panic in the reader arrives as an exception.
    self.postMessage(null);
  }
};
