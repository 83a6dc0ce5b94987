// Measures what a walk has found, and says where each thing is and whether it can be seen there.
(() => {
  if ("measure" in /** @type {object} */ (gannet)) return;

  const { INVISIBLE, CLICKABLE, DRAGGABLE, DROP_ZONE, FOREMOST, DIALOG } = gannet.flags;
  const { layout, paint } = gannet;

  gannet.measure = ({ settings, texts, acts, hasDialog }, amend) => {
    const runs = placed(texts, amend);
    for (const setting of acts ? withRefs(settings, runs) : settings.filter(isShownPicture)) {
      const place = layout.placeOfBox(setting);
      if (acts ? place : place === INVISIBLE) amend(setting.at, place);
    }
    for (const run of paint.unseen(runs, settings)) run.place = INVISIBLE;
    // The reader does not ask what is on the screen.
    for (const { at, place } of runs) if (acts ? place : place === INVISIBLE) amend(at, place);
    const foremost = acts ? gannet.foremost(settings, runs, hasDialog) : [];
    foremost.forEach(({ at }, index) => amend(at, index ? FOREMOST : FOREMOST | DIALOG));
  };

  /**
   * Those that layout does not hide.
   * @param {WalkedText[]} texts @param {Amend} amend
   */
  function placed(texts, amend) {
    const range = document.createRange();
    /** @type {Run[]} */
    const runs = [];
    for (const { node, setting, at } of texts) {
      range.selectNodeContents(node);
      const box = range.getBoundingClientRect();
      const place = layout.placeOfText(box, setting);
      if (place === INVISIBLE) amend(at, INVISIBLE);
      else runs.push({ setting, box, place, at });
    }
    return runs;
  }

  /** @param {Setting} setting */
  function isShownPicture({ kind, style }) {
    return kind.isPicture && style !== null;
  }

  /**
   * Measuring is slow, so it is kept to what might get a line of its own.
   * @param {Setting[]} settings @param {Run[]} runs
   */
  function withRefs(settings, runs) {
    for (const run of runs) {
      for (let /** @type {Setting | null} */ above = run.setting; above && !above.showsText; above = above.parent) {
        above.showsText = true;
      }
    }
    return settings.filter((setting) => {
      const { style, tag, kind, flags, scroll, firstChild } = setting;
      if (!style || tag === "area") return false;
      // Most links are a single run of text, which has been measured.
      if (tag === "a" && firstChild instanceof Text) return !setting.showsText;
      const isActedOn = setting.isAnnotated || scroll || kind.isNamedByContent || flags & (CLICKABLE | DRAGGABLE | DROP_ZONE);
      return kind.isPicture || isActedOn || !firstChild || setting.box;
    });
  }
})();
