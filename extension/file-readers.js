// Starts a worker for each file that the engine wants read. See wasm-core/browser/src/file_reader.rs.

/** @type {Map<string, Worker>} By the name of the channel that the answer goes to. */
const workers = new Map();

// A service worker can start no workers, so there `pages/offscreen.html` loads this too.
if ("Worker" in globalThis) new BroadcastChannel("file readers").onmessage = ({ data: [name, file] }) => obey(name, file);

/**
 * @param {string} name
 * @param {[Uint8Array, string] | null} file Without one, the reading is over or called off.
 */
function obey(name, file) {
  workers.get(name)?.terminate();
  workers.delete(name);
  if (!file) return;
  const worker = new Worker("/file-worker.js", { type: "module" });
  const answer = (/** @type {unknown} */ reading) => {
    const channel = new BroadcastChannel(name);
    channel.postMessage(reading);
    channel.close();
  };
  worker.onmessage = ({ data }) => answer(data);
  worker.onerror = () => answer(null);
  workers.set(name, worker);
  worker.postMessage(file, [file[0].buffer]);
}

export {};
