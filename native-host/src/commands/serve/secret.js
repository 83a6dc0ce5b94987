// Takes the secret from the start-up link, the form or an earlier visit, and goes on to the screen.

const form = /** @type {HTMLFormElement} */ (document.querySelector("form"));
const field = /** @type {HTMLInputElement} */ (form.querySelector("input"));

/** @param {string} secret */
async function enter(secret) {
  const { ok } = await fetch(`/session?${new URLSearchParams({ secret })}`);
  if (ok) {
    localStorage.setItem("secret", secret);
    location.replace("/vnc");
  }
  return ok;
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (!(await enter(field.value.trim()))) /** @type {HTMLElement} */ (document.querySelector("[role=alert]")).hidden = false;
});

await enter(new URLSearchParams(location.hash.slice(1)).get("secret") ?? localStorage.getItem("secret") ?? "");

export {};
