// The one object that Gannet's scripts share in a frame's isolated world.

declare var gannet: Gannet;

interface Gannet {
  /** Drawn at random for this document. */
  documentId: number;
  identify(): { document: number; url: string; origin: string; contentType: string };
  /** The element's number, which it keeps for as long as it lives. */
  idOf(element: Element, known?: Known): number;
  knownOf(element: Element): Known;
  /** For a property that a form's fields may shadow. */
  getter(prototype: object, name: string): (this: Node) => any;
  /** The first class says what kind of thing an element is, and later ones what state it is in. */
  areAlike(one: Element, other: Element): boolean;
  /** Those of its two neighbours that are like it. */
  twinsOf(element: Element): Element[];
  /** Nothing once the element has left the page. */
  element(id: number): Element | undefined;
  /** Lets go of the elements that have left the page. */
  forgetRemoved(): void;
  /** Open or closed. */
  shadowOf(element: Element, kind?: Kind): ShadowRoot | null;
  /** A task's hooks begin one as they arrive, and another whenever a built-in element gets a shadow root. */
  era?: object;
  /** Those that the latest capture has walked. */
  trees: (Document | ShadowRoot)[];
  flags: Record<FlagName, number>;
  /** The same function, which remembers its latest few thousand results. */
  memoized<T extends {}>(work: (key: string) => T): (key: string) => T;

  records: {
    /** Any text of the page's, as one field. */
    field(text: string): string;
    /** How the record of an element begins, and that of an attribute. */
    opening(tag: string): string;
    naming(name: string): string;
    joined(fields: Output): string;
  };
  kindOf(tag: string): Kind;

  /** Nothing for an element that holds no text of the user's. */
  cluesOf(element: Element): Clues | undefined;
  /** The clues of the fields that await a ruling, a line of JSON each: those given, and any met since the last call. */
  unruled(fields?: Element[]): string;
  rule(rulings: Ruling[]): void;
  /** True too for a field that has not been ruled on. */
  isSecret(element: Element): boolean;
  /** Whether this is what a password field of the page was seen to hold. */
  isPassword(text: string): boolean;

  layout: {
    screen(purpose: Purpose): Setting;
    enter(element: Element, known: Known, parent: Setting): Setting;
    placeOfBox(setting: Setting): number;
    boxOfText(node: Text): DOMRect;
    placeOfText(box: DOMRect, setting: Setting): number;
  };
  paint: {
    /** Those of the runs that have the colour of their background, or are painted over. */
    unseen(runs: Run[], settings: Setting[]): Run[];
    /** A computed colour. */
    parse(text: string): Colour;
  };
  /** The open modal dialog, then all else that stays usable beside it. None when there is no such dialog. */
  foremost(settings: Setting[], runs: Run[], hasAriaDialog: boolean): Setting[];
  /** Tells `amend` all that follows from geometry and paint. */
  measure(walk: { settings: Setting[]; texts: WalkedText[]; acts: boolean; hasDialog: boolean }, amend: Amend): void;
  /** The modal `dialog` elements, outside which nothing takes input. */
  openModals(): Element[];
  /** Those of at most so many players. */
  captions(most: number): Promise<string[]>;
  panels: {
    begin(): void;
    /** Tell of each button or annotated element that can be seen, in the page's order, since only such a one opens anything. */
    noteShown(element: Element): void;
    isShut(element: Element, style: CSSStyleDeclaration, display: string, isHidden: boolean): boolean;
    /** For an element that is transparent or invisible. */
    fadesIn(element: Element, style: CSSStyleDeclaration): boolean;
  };
  questions: {
    /** It follows a question that is a heading, a term or a control, or has one in it. */
    isAnswer(element: Element): boolean;
    /** One of a row of items, each a head and a body. It or its neighbour is prose. */
    isBodyOfItem(element: Element): boolean;
  };
  slides: {
    begin(): void;
    isSlide(element: Element): boolean;
    /** It repeats another slide. */
    isCopy(element: Element): boolean;
    /** The ends of the row of like items that this box may crop. */
    rowIn(cropper: Element): { left: number; right: number } | undefined;
  };
  hoverRules: {
    /** Whether this hidden element shows when the pointer is over what holds it. */
    reveals(element: Element): boolean;
    /** Does the work while the pointer hides nothing. */
    unhiding<T>(work: () => T): T;
  };
  drawn: {
    /** Whether a switch that is made of boxes is on. Nothing for any other element. */
    switchState(setting: Setting, isNamed: boolean): boolean | undefined;
    /** The box in which a code editor draws the text that is typed into this unseen text area. */
    editorAround(setting: Setting): Setting | undefined;
    /** Whether an icon font draws this word as a picture. */
    isLigature(text: string, style: CSSStyleDeclaration, element: Element): boolean;
  };
  /** Adds the attributes and the live state of an element, and returns the flags that they imply. */
  describe(setting: Setting, fields: Output): number;

  /**
   * This frame as one string, which `gannet_page::capture` decodes. Or `?`, and the clues that await a ruling.
   * With `sendAhead`, the tree is given to that before anything is measured, and only the rest is returned.
   */
  capture(purpose?: Purpose, rulings?: Ruling[], mayAsk?: boolean, sendAhead?: SendAhead): string;
}

type Purpose = "act" | "read";

type SendAhead = (text: string) => void;

/** A capture before it is joined. */
type Output = (string | number)[];

/** What is kept of an element from one capture to the next. */
interface Known {
  kind: Kind;
  /** 0 until it is asked for. */
  id: number;
  /** It is live, and costs more to make than to keep. */
  style: CSSStyleDeclaration | null;
  /** The era in which it had no shadow root. */
  rootlessIn: object | null;
}

interface Kind {
  tag: string;
  opening: string;
  isCustom: boolean;
  isIgnored: boolean;
  isShape: boolean;
  /** Its children are a fallback or a first value, and never shown. */
  isLeaf: boolean;
  isDrawing: boolean;
  isFrame: boolean;
  /** It has a box of its own to see, whatever is in it. */
  isPicture: boolean;
  isNamedByContent: boolean;
  isParagraph: boolean;
  /** It may have a state that its attributes do not show. */
  hasState: boolean;
  /** It can have a shadow root. */
  mayHost: boolean;
}

type SecretKind = "password" | "oneTimeCode" | "card";

type Ruling = [clues: string, kind: SecretKind | null];

interface Clues {
  kind: string;
  autocomplete: string;
  names: string[];
  wasMasked: boolean;
  wasRuled: SecretKind | undefined;
  boxesInRow: number;
  repeatsPassword: boolean;
  holdsCardNumber: boolean;
}

type FlagName =
  | "UNRENDERED"
  | "INVISIBLE"
  | "BLOCK"
  | "PREFORMATTED"
  | "FIXED"
  | "COLLAPSED"
  | "BOXED"
  | "ON_SCREEN"
  | "ABOVE"
  | "CLICKABLE"
  | "DRAGGABLE"
  | "DROP_ZONE"
  | "FOCUSED"
  | "SECRET"
  | "FILLED"
  | "INERT"
  | "FOREMOST"
  | "CONCEALED"
  | "ICON"
  | "ON_HOVER"
  | "DIALOG"
  | "EDITOR"
  | "STRUCK";

interface Edges {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** What the ancestors of an element let through. */
interface Clip {
  /** What is on the screen now. */
  view: Edges;
  /** What scrolling can bring there. */
  reach: Edges;
}

/** Red, green and blue up to 255, and alpha up to 1. */
type Colour = [number, number, number, number];

/** What the walk knows about an element, and hands down to its children. */
interface Setting {
  element: Element;
  tag: string;
  kind: Kind;
  known: Known;
  parent: Setting | null;
  purpose: Purpose;
  /** Absent where there is no layout to ask about, as in hidden elements and the options of a `select`. */
  style: CSSStyleDeclaration | null;
  flags: number;
  /** Its number among the elements and texts of the capture, from 1. */
  at: number;
  /** The clips on its own box, and on its children. */
  outer: Clip;
  inner: Clip;
  /** Multiplied down the tree. Also 0 under a clip that no descendant can escape. */
  opacity: number;
  /** Out of the flow, so that it may lie over other things. */
  floats: boolean;
  /** In such a box or in a drawing, where the flow does not say where text is. */
  isAdrift: boolean;
  cursor: string;
  /** Inside a control, a label or a heading, whose name its content is part of. */
  names: boolean;
  /** Its scroll offsets and their ranges, if it scrolls. */
  scroll: string;
  /** Its attributes make it more than a box: a control for acting, or what may open a panel for reading. */
  isAnnotated: boolean;
  /** Other elements name it. */
  isLabelled: boolean;
  /** In its own tree, whatever a shadow root shows instead. */
  firstChild: Node | null;
  // Worked out when first needed.
  /** Layout shows some of the text inside it. */
  showsText: boolean;
  isPositioned: boolean | null;
  box: DOMRect | null;
  ground: Ground | null;
  ink: Colour | null;
  isTiny: boolean | null;
  /** It inherits `visibility: hidden` from something that a person would open or scroll to. */
  isUnveiled: boolean;
}

/** What is behind an element's text, and the nearest ancestor that paints it opaque. */
interface Ground {
  colour: Colour;
  owner: Setting;
}

/** A text node that has passed the tests of style. */
interface WalkedText {
  node: Text;
  setting: Setting;
  at: number;
  /** If the walk has measured it. */
  box: DOMRect | null;
}

/** Adds flags to the element or text of that number. */
type Amend = (at: number, flags: number) => void;

/** A text node that has passed the tests of layout too. */
interface Run {
  setting: Setting;
  box: DOMRect;
  /** `ON_SCREEN`, `ABOVE` or neither. */
  place: number;
  at: number;
}
