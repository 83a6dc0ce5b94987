// Written from `tabs/page/calls.rs` by `UPDATE_EXPECT=1 cargo test -p gannet-browser`.

type Reply<T> = T | Promise<T>;

interface Scripts {
  Choices: {
    list: (arg0: number, arg1: boolean) => Reply<any>;
    choose: (arg0: number, arg1: any) => Reply<any>;
    beforeOpening: (arg0: number) => Reply<number>;
    more: (arg0: number, arg1: boolean) => Reply<boolean>;
    noteFound: (arg0: number, arg1: any) => Reply<any>;
    found: () => Reply<any | null | undefined>;
    isOffered: (arg0: number) => Reply<boolean>;
    pressIfCutOff: (arg0: number) => Reply<boolean>;
    afterwards: (arg0: number) => Reply<any>;
    wayOut: (arg0: number) => Reply<any | null | undefined>;
  };
  Downloads: {
    read: (arg0: string, arg1: number) => Reply<any>;
  };
  Editors: {
    selectAllKey: () => Reply<string>;
  };
  Edits: {
    begin: (arg0: number) => Reply<any>;
    leave: (arg0: any) => Reply<any>;
    wasUndone: (arg0: any) => Reply<boolean>;
  };
  Fields: {
    classify: (arg0: number) => Reply<any>;
    begin: (arg0: number | null) => Reply<any>;
    follow: (arg0: boolean) => Reply<any>;
    hasFocus: (arg0: boolean) => Reply<boolean>;
    outcome: (arg0: any) => Reply<any>;
    pick: (arg0: number, arg1: any) => Reply<any | null | undefined>;
  };
  Files: {
    give: (arg0: number, arg1: any) => Reply<any>;
  };
  Focus: {
    take: (arg0: number) => Reply<boolean>;
  };
  Frames: {
    identify: () => Reply<any>;
    children: (arg0: boolean) => Reply<any>;
    introduce: (arg0: number) => Reply<number | null | undefined>;
    pair: (arg0: number, arg1: number) => Reply<any>;
    focused: () => Reply<number>;
  };
  Guard: {
    begin: (arg0: number, arg1: Point | null, arg2: Click) => Reply<any>;
    end: () => Reply<Press>;
  };
  Hooks: {
    tell: (arg0: any) => Reply<any>;
  };
  Inspect: {
    describe: (arg0: number) => Reply<any>;
    nativePart: (arg0: number) => Reply<any | null | undefined>;
  };
  Keys: {
    press: (arg0: Key, arg1: any) => Reply<any>;
    insert: (arg0: any) => Reply<any>;
    paste: (arg0: any) => Reply<any>;
  };
  Masks: {
    survey: () => Reply<any>;
  };
  Mouse: {
    click: (arg0: number, arg1: Point | null, arg2: Click) => Reply<Press>;
    move: (arg0: Point) => Reply<any>;
    down: () => Reply<any>;
    up: () => Reply<any>;
  };
  Page: {
    capture: (arg0: any, arg1: boolean) => Reply<any>;
    travel: (arg0: number) => Reply<any>;
  };
  PageTools: {
    call: (arg0: string, arg1: any, arg2: any) => Reply<string>;
  };
  Points: {
    notePicture: (arg0: number) => Reply<any>;
    inPicture: (arg0: Point) => Reply<any>;
    from: (arg0: number, arg1: Point, arg2: boolean) => Reply<any>;
    at: (arg0: Point, arg1: boolean) => Reply<any>;
  };
  Reading: {
    capture: (arg0: any, arg1: boolean) => Reply<any>;
    captions: (arg0: number) => Reply<any>;
  };
  Scrolling: {
    scroll: (arg0: number | null, arg1: Direction) => Reply<any>;
  };
  Sliders: {
    describe: (arg0: number) => Reply<any>;
    level: (arg0: number) => Reply<number | null | undefined>;
  };
  Stamps: {
    holds: (arg0: number) => Reply<boolean>;
  };
  StandIns: {
    mayLeave: () => Reply<boolean>;
  };
  Successors: {
    remember: (arg0: number) => Reply<any>;
  };
  Target: {
    sight: (arg0: number, arg1: any | null, arg2: Intent, arg3: Point | null) => Reply<Visibility>;
    sightThrough: (arg0: number, arg1: Point) => Reply<Visibility>;
    drawnHolder: (arg0: number) => Reply<number | null | undefined>;
  };
  Watch: {
    begin: (arg0: any) => Reply<any>;
    activity: () => Reply<any>;
    nextDrawing: () => Reply<any>;
    giveUp: () => Reply<any>;
    httpStatus: () => Reply<number>;
    end: () => Reply<any>;
  };
}
