// Writes the records of a capture. `gannet_page::capture` has the format.
(() => {
  if (gannet.records) return;

  const SEPARATOR = "\x7f";

  /** @param {string} text */
  const field = (text) => (text.includes(SEPARATOR) ? text.replaceAll(SEPARATOR, " ") : text);

  gannet.records = {
    field,
    opening: (tag) => ["<", field(tag)].join(SEPARATOR),
    naming: (name) => ["@", field(name)].join(SEPARATOR),
    joined: (fields) => (fields.length ? fields.join(SEPARATOR).toWellFormed() + SEPARATOR : ""),
  };
})();
