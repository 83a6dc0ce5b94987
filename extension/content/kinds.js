// What follows from an element's tag alone.
(() => {
  if ("kindOf" in /** @type {object} */ (gannet)) return;

  const HEADINGS = "h1 h2 h3 h4 h5 h6";

  gannet.kindOf = gannet.memoized((tag) => {
    /** @param {string} tags */
    const isAmong = (tags) => ` ${tags} `.includes(` ${tag} `);
    const isCustom = tag.includes("-");
    return {
      tag,
      isCustom,
      opening: gannet.records.opening(tag),
      isIgnored: isAmong("style noscript template defs symbol clipPath mask filter"),
      isShape: isAmong("path circle ellipse rect line polyline polygon"),
      isLeaf: isAmong("iframe frame textarea video audio canvas progress meter"),
      isDrawing: tag === "svg",
      isFrame: isAmong("iframe frame"),
      isPicture: isAmong("img svg canvas video audio iframe frame object embed progress meter input select textarea"),
      isNamedByContent: isAmong(`a button summary label ${HEADINGS}`),
      isParagraph: isAmong(`article aside div footer form header li main nav ol p section ul ${HEADINGS}`),
      hasState: isAmong("body progress meter option button input select textarea"),
      mayHost: isCustom || isAmong(`article aside blockquote body div footer header main nav p section span ${HEADINGS}`),
    };
  });
})();
