// Measures what a walk has found, and says where each thing is and whether it can be seen there.
(() => {
  if ("measure" in /** @type {object} */ (gannet)) return;

  const { INVISIBLE, CLICKABLE, DRAGGABLE, DROP_ZONE, FOREMOST, DIALOG, STRUCK } = gannet.flags;
  const { layout, paint } = gannet;

  gannet.measure = ({ settings, texts, acts, hasDialog }, amend) => {
    const runs = placed(texts, amend);
    for (const { setting } of runs) noteText(setting);
    if (acts) for (const setting of settings.filter(mayGetLine)) amend(setting.at, layout.placeOfBox(setting));
    else for (const setting of settings.filter(isStruck)) amend(setting.at, STRUCK);
    for (const run of paint.unseen(runs, settings)) run.place = INVISIBLE;
    // The reader asks only whether a thing can be seen.
    for (const { at, place } of runs) amend(at, acts ? place : place & INVISIBLE);
    const foremost = acts ? gannet.foremost(settings, runs, hasDialog) : [];
    foremost.forEach(({ at }, index) => amend(at, index ? FOREMOST : FOREMOST | DIALOG));
  };

  /**
   * Those that layout does not hide.
   * @param {WalkedText[]} texts @param {Amend} amend
   */
  function placed(texts, amend) {
    /** @type {Run[]} */
    const runs = [];
    for (const { node, setting, at, box: measured } of texts) {
      const box = measured ?? layout.boxOfText(node);
      const place = layout.placeOfText(box, setting);
      if (place === INVISIBLE) amend(at, INVISIBLE);
      else runs.push({ setting, box, place, at });
    }
    return runs;
  }

  /** @param {Setting | null} setting */
  function noteText(setting) {
    for (; setting && !setting.showsText; setting = setting.parent) setting.showsText = true;
  }

  /**
   * Measuring is slow, so it is kept to what might get a line of its own. Pictures have been measured.
   * @param {Setting} setting
   */
  function mayGetLine({ style, tag, kind, flags, scroll, firstChild, box, isAnnotated, showsText }) {
    if (!style || tag === "area" || kind.isPicture) return false;
    // Most links are a single run of text, which has a place.
    if (tag === "a" && firstChild instanceof Text) return !showsText;
    const isActedOn = isAnnotated || scroll || kind.isNamedByContent || flags & (CLICKABLE | DRAGGABLE | DROP_ZONE);
    return isActedOn || !firstChild || box;
  }

  /** @param {Setting} setting */
  function isStruck({ style, showsText }) {
    return showsText && style?.textDecorationLine.includes("line-through");
  }
})();
