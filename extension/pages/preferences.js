// Applies the user's theme and loads the words of their language.
//
// `chrome.i18n` would not do: the Web UI has none, and it cannot follow a language that the user chose.

/** @type {Record<string, string | undefined>} The folder of each, as the stores name it. */
const FOLDERS = { de: "de", en: "en", es: "es", fr: "fr", ja: "ja", pt: "pt_BR", ru: "ru", zh: "zh_CN" };

const browserLanguage = globalThis.chrome?.i18n?.getUILanguage() ?? "";
const wishes = [localStorage.getItem("language") ?? "", navigator.language, browserLanguage];
const chosen = wishes.map((tag) => tag.slice(0, 2)).find((code) => code in FOLDERS) ?? "en";

document.documentElement.lang = chosen;
document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "";

// The box keeps its draft through a reload, and a form would not.
let isEdited = false;
addEventListener("input", ({ target }) => (isEdited ||= target !== document.getElementById("box")));

// Another view has changed one.
addEventListener("storage", ({ key, newValue }) => {
  if (key === "theme") document.documentElement.dataset.theme = newValue ?? "";
  if (key === "language" && !isEdited) location.reload();
});

/** @type {Record<string, {message: string} | undefined>} */
const messages = await (await fetch(`../_locales/${FOLDERS[chosen]}/messages.json`)).json();

export function language() {
  return chosen;
}

/**
 * @param {string} key
 * @param {string[]} [substitutions] What stands for `$1`, `$2` and so on.
 */
export function word(key, substitutions = []) {
  return (messages[key]?.message ?? key).replace(/\$(\d)/g, (_, number) => substitutions[Number(number) - 1] ?? "");
}
