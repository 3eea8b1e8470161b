// The elements of a page, or of one player in it.

export class Parts {
  /** @param {Document | ShadowRoot} root */
  constructor(root) {
    this.root = root;
  }

  /**
   * @template {HTMLElement} T
   * @param {string} id
   * @param {new () => T} kind
   * @returns {T}
   */
  typed(id, kind) {
    const element = this.root.getElementById(id);
    if (!(element instanceof kind)) throw new Error(`the page has no ${id}`);
    return element;
  }

  /** @param {string} id */
  get(id) {
    return this.typed(id, HTMLElement);
  }

  /**
   * An element without text is hidden. One that has not changed is left alone, so that a selection in it lasts.
   * @param {string} id
   * @param {string | number | null | undefined} value
   */
  showText(id, value) {
    const element = this.get(id);
    const text = String(value ?? "");
    if (element.textContent !== text) element.textContent = text;
    element.hidden = text === "";
  }
}

/**
 * Text among the children stays text.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} properties
 * @param {(Node | string)[]} children
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * A message, with what stands between backticks as code.
 * @param {string} text
 */
export const withCode = text => text.split("`").map((piece, index) => (index % 2 === 1 ? element("code", {}, piece) : piece));

/**
 * Copies the text of `source`, and says so on `button` for a moment.
 * @param {HTMLElement} source
 * @param {HTMLElement} button
 */
export async function copy(source, button) {
  const label = (button.dataset.label ??= button.textContent ?? "");
  getSelection()?.selectAllChildren(source);
  try {
    await navigator.clipboard.writeText(source.textContent ?? "");
    button.textContent = "Copied";
  } catch {
    button.textContent = "Selected: copy it by hand";
  }
  setTimeout(() => (button.textContent = label), 1500);
}

/** @param {number} milliseconds */
export const sleep = milliseconds => new Promise(done => setTimeout(done, milliseconds));
