// The browser's own model, answering as a server would. `llm/src/wire/built_in.rs` has the format.

/**
 * @typedef {{role: string, content: string}} Message
 * @typedef {{promptStreaming(input: Message[], options: object): ReadableStream<string>, destroy(): void}} Session
 * @typedef {{availability(): Promise<string>, create(options: object): Promise<Session>}} PromptApi
 */

/** @returns {PromptApi | undefined} */
const api = () => /** @type {any} */ (globalThis).LanguageModel;

/**
 * @param {string | undefined} messages As JSON. Without them, the list of models is asked for.
 * @param {AbortSignal} signal
 */
export async function answer(messages, signal) {
  const model = api();
  const state = (await model?.availability()) ?? "unavailable";
  if (!messages) return Response.json({ data: state === "unavailable" ? [] : [{ id: "built-in" }] });
  if (!model || state === "unavailable") return Response.json({ error: "model not found" }, { status: 404 });

  const { readable, writable } = new TextEncoderStream();
  const writer = writable.getWriter();
  const tell = (/** @type {object} */ event) => writer.write(`${JSON.stringify(event)}\n`).catch(() => undefined);
  const converse = async () => {
    /** @type {Message[]} */
    const all = JSON.parse(messages);
    const session = await model.create({ initialPrompts: all.slice(0, -1), signal });
    try {
      for await (const text of session.promptStreaming(all.slice(-1), { signal })) await tell({ text });
    } finally {
      session.destroy();
    }
  };
  /** @param {Error} error */
  const complain = ({ name, message }) =>
    tell({ error: { code: name === "QuotaExceededError" ? 413 : 400, message } });
  void converse().then(() => tell({ done: true }), complain);
  return new Response(readable);
}

/**
 * Downloads the model if need be, which the browser allows only within a click.
 * @param {(percent: number) => void} onProgress
 */
export async function prepare(onProgress) {
  /** @param {EventTarget} download */
  const monitor = (download) =>
    download.addEventListener("downloadprogress", (event) => onProgress(Math.floor(100 * /** @type {ProgressEvent} */ (event).loaded)));
  (await api()?.create({ monitor }))?.destroy();
}
