// The elements of the page.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function typedPart(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page has no ${id}`);
  return element;
}

/** @param {string} id */
export const part = id => typedPart(id, HTMLElement);

/**
 * An element without text is hidden. One that has not changed is left alone, so that a selection in it lasts.
 * @param {string} id
 * @param {string | number | null | undefined} value
 */
export function showText(id, value) {
  const element = part(id);
  const text = String(value ?? "");
  if (element.textContent !== text) element.textContent = text;
  element.hidden = text === "";
}

/** @param {number} milliseconds */
export const sleep = milliseconds => new Promise(done => setTimeout(done, milliseconds));
