// Gets the captions of this document's players, as WebVTT or SubRip.
(() => {
  if ("captions" in /** @type {object} */ (gannet)) return;

  const PATIENCE_MS = 5000;
  /** What a player that draws its own captions has loaded. */
  const CAPTION_FILE = /\.(vtt|srt)$|\/(timedtext|captions?|subtitles?)$/i;

  /** @param {number} start @param {number} end @param {string} text */
  const cue = (start, end, text) => `${Math.floor(start)} --> ${Math.floor(end)}\n${text.replace(/\n\s*\n/g, "\n").trim()}\n\n`;

  /** @param {HTMLMediaElement} player */
  async function ofTracks(player) {
    const elementOf = (/** @type {TextTrack} */ track) => [...player.querySelectorAll("track")].find((it) => it.track === track);
    const language = document.documentElement.lang.slice(0, 2);
    const merit = (/** @type {TextTrack} */ it) =>
      4 * Number(it.mode === "showing") + 2 * Number(elementOf(it)?.default ?? false) + Number(it.language.slice(0, 2) === language);
    const tracks = [...player.textTracks].filter(({ kind }) => kind === "captions" || kind === "subtitles");
    const [track] = tracks.sort((one, other) => merit(other) - merit(one));
    if (!track) return "";
    const [{ mode }, element] = [track, elementOf(track)];
    // A track is loaded only once it is switched on.
    if (mode === "disabled") track.mode = "hidden";
    if (element && element.readyState < element.LOADED) {
      await new Promise((resolve) => {
        for (const type of ["load", "error"]) element.addEventListener(type, resolve, { once: true });
        setTimeout(resolve, PATIENCE_MS);
      });
    }
    const cues = [...(track.cues ?? [])].map((it) => cue(it.startTime, it.endTime, /** @type {VTTCue} */ (it).text ?? ""));
    track.mode = mode;
    return cues.join("");
  }

  /** @param {string} address */
  async function ofFile(address) {
    const text = await (await fetch(address, { signal: AbortSignal.timeout(PATIENCE_MS) })).text();
    if (!text.startsWith("{")) return text;
    /** @type {{events: {tStartMs: number, dDurationMs?: number, segs?: {utf8: string}[]}[]}} The `json3` format. */
    const { events } = JSON.parse(text);
    const cues = events.map(({ tStartMs: start, dDurationMs: length = 0, segs = [] }) =>
      cue(start / 1000, (start + length) / 1000, segs.map(({ utf8 }) => utf8).join("")),
    );
    return cues.join("");
  }

  /** The latest, unless it names another video than the page's address does, as after a move within the page. */
  function loadedFile() {
    const own = new URLSearchParams(location.search);
    const isCurrent = (/** @type {URL} */ file) => [...file.searchParams].every(([key, value]) => (own.get(key) ?? value) === value);
    const loaded = performance.getEntriesByType("resource").flatMap(({ name }) => URL.parse(name) ?? []);
    return loaded.findLast((file) => CAPTION_FILE.test(file.pathname) && isCurrent(file))?.href;
  }

  gannet.captions = async (most) => {
    const players = [...document.querySelectorAll("video"), ...document.querySelectorAll("audio")];
    const shown = players.filter((player) => player.checkVisibility() || player.localName === "audio");
    const found = (await Promise.all(shown.slice(0, most).map(ofTracks))).filter(Boolean);
    const file = shown.length && !found.length && loadedFile();
    return (file ? [await ofFile(file).catch(() => "")] : found).map((text) => text.toWellFormed());
  };
})();
