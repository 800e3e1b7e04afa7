// Finding things in the page, and talking to its server.

export const TEXT_FIELDS = "textarea, input[type=text], input[type=password]";

/** @param {string} selector @param {ParentNode} within */
export function all(selector, within) {
  return /** @type {HTMLInputElement[]} */ ([...within.querySelectorAll(selector)]);
}

/** @param {string} selector @param {ParentNode} within @returns {HTMLInputElement | undefined} */
export function first(selector, within) {
  return /** @type {HTMLInputElement | null} */ (within.querySelector(selector)) ?? undefined;
}

/** @param {Event} event */
export function targetOf(event) {
  return /** @type {HTMLInputElement} */ (event.target);
}

/** A touch screen has no keys until a field is focused, and then they cover half of it. */
export function isTouchScreen() {
  return matchMedia("(pointer: coarse)").matches;
}

export function ownAddress() {
  return location.pathname.replace(/\/$/, "");
}

/** @param {string} html */
export function parse(html) {
  // A restarted server has another nonce, for which the browser would report its style.
  return new DOMParser().parseFromString(html.replace(/<style nonce="\w+">[^]*?<\/style>/g, ""), "text/html");
}

/** Sets what stands between backticks as code. @param {HTMLElement} element @param {string} words */
export function writeSentence(element, words) {
  const asCode = (/** @type {string} */ textContent) => Object.assign(document.createElement("code"), { textContent });
  element.replaceChildren(...words.split("`").map((part, at) => (at % 2 ? asCode(part) : part)).filter(Boolean));
}

/** Sent with every post. An admitted browser adds its proof. */
export const postHeaders = new Headers();

/** @param {string} address @param {BodyInit} [body] */
export function post(address, body) {
  return fetch(address, { method: "POST", headers: postHeaders, body });
}

/** Waits before the next try to reach the server. */
export function pauseBeforeRetry() {
  return new Promise((resume) => setTimeout(resume, 1000));
}
