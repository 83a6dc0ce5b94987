// Loads the PDF reader, and answers one message: a file's bytes, type and address.
import init, { read } from "./wasm/gannet-pdf-worker.js";

self.onmessage = async (/** @type {MessageEvent<[Uint8Array, string?, string?]>} */ { data }) => {
  try {
    await init({ module_or_path: "/wasm/gannet-pdf-worker_bg.wasm" });
    self.postMessage(read(...data));
  } catch {
    // A panic in the reader arrives as an exception.
    self.postMessage(null);
  }
};
