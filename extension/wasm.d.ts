// The bindings that the build generates, so that checking types needs no build.

declare module "*/gannet-file-worker.js" {
  export default function init(options: { module_or_path: string }): Promise<unknown>;
  export function read(bytes: Uint8Array, source: string): unknown;
}

declare module "*/gannet-engine.js" {
  export default function init(options: { module_or_path: string }): Promise<unknown>;
  export function connect(port: chrome.runtime.Port): void;
  export function wake(): void;
}

declare module "*/gannet-app.js" {
  export default function init(options: { module_or_path: string }): Promise<unknown>;
}
