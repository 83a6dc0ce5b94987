// What crosses between these scripts and `gannet_browser::tabs`.

interface Call {
  script: keyof Scripts;
  method: string;
  args: unknown[];
  /** The call is stale in any other document. */
  document: number | null;
  /** The function takes a `SendAhead` after its arguments. */
  hearsAhead: boolean;
}

interface Point {
  x: number;
  y: number;
}

type Direction = "up" | "down" | "left" | "right" | "top" | "bottom";

type Intent = "press" | "hover" | "drop";

type Landing = "hit" | "missed" | "unseen";

interface Press {
  landing: Landing;
  link?: string;
  lacksMenu?: boolean;
}

interface Click {
  button: "left" | "middle" | "right";
  count: number;
  held: Key[];
}

interface Choice {
  element: number;
  label: string;
  value?: string;
  parts?: string[];
  isDisabled: boolean;
  isSelected: boolean;
}

type Visibility =
  | ({ is: "clear"; isMoving: boolean; hasPointer: boolean; isStirred: boolean } & Point)
  | { is: "covered"; tag: string; words: string }
  | { is: "hidden" | "outOfView" | "disabled" };

interface Key {
  key: string;
  code: string;
  keyCode: number;
  text: string;
  altKey: boolean;
  ctrlKey: boolean;
  metaKey: boolean;
  shiftKey: boolean;
}

interface PageEvent {
  is: "leaving" | "window" | "blockedWindow" | "download" | "fileChooser";
  [detail: string]: unknown;
}

// What only some browsers have.

declare namespace chrome.runtime {
  const getFrameId: ((frame: Element) => number) | undefined;
}

interface HTMLElement {
  editContext?: object | null;
}

/** Firefox's way to let a page call a content script's function. */
declare function exportFunction(call: Function, scope: object): () => unknown;

interface NavigateEvent extends Event {
  destination: { sameDocument: boolean; url: string };
  downloadRequest: string | null;
}

interface Window {
  navigation?: {
    addEventListener(type: "navigate", hear: (event: NavigateEvent) => void, options: AddEventListenerOptions): void;
  };
}
