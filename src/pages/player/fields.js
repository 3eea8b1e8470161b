// The kinds of field in which a var is shown and changed.

/** @import { Var } from "./backend.js" */
/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Field */

/**
 * A tenth of a number's size, or less if it is written more finely.
 * @param {string} text
 */
function stepOf(text) {
  const decimals = text.split(".")[1]?.length ?? 0;
  const digits = Math.floor(Math.log10(Math.abs(Number(text)) || 1));
  return decimals > 0 ? 10 ** -decimals : 10 ** Math.max(0, digits - 1);
}

/**
 * A text stands in single quotes, as in a formula, unless it has one itself.
 * @param {number | string} choice
 * @param {string} [name]
 */
function optionFor(choice, name) {
  const isQuoted = typeof choice === "string" && !choice.includes("'");
  return new Option(name ?? String(choice), isQuoted ? `'${choice}'` : String(choice));
}

/**
 * @param {Var} written
 * @returns {Field}
 */
export function fieldFor({ form, text, control }) {
  const input = document.createElement("input");
  if (control?.kind === "menu") {
    const menu = document.createElement("select");
    menu.append(...control.choices.map((choice, index) => optionFor(choice, control.names?.[index])));
    menu.addEventListener("change", () => (menu.dataset.filled = menu.value));
    return menu;
  }
  if (control?.kind === "slider") {
    return Object.assign(input, { type: "range", min: String(control.min), max: String(control.max), step: String(control.step) });
  }
  if (control || form === "flag") return Object.assign(input, { type: "checkbox" });
  // A formula gets a field that wraps, so that all of it shows.
  if (form !== "number") return Object.assign(document.createElement("textarea"), { spellcheck: false });
  return Object.assign(input, { type: "number", defaultValue: text, step: String(stepOf(text)) });
}

/** @param {Field} field */
export function valueIn(field) {
  if (!(field instanceof HTMLInputElement)) return field.value;
  if (field.type === "checkbox") return String(field.checked);
  // TOML wants the zero of 0.5.
  return field.value === "" ? "" : String(field.valueAsNumber);
}

/**
 * What is being typed or dragged is left alone.
 * @param {Field} field
 * @param {string} text
 */
export function show(field, text) {
  if (field instanceof HTMLInputElement && field.type === "checkbox") {
    field.checked = text === "true" || text === "1";
  } else if (field instanceof HTMLSelectElement) {
    const isText = (/** @type {string} */ value) => value === text || Number(value) === Number(text);
    // The scene's own value need not be one of the choices.
    const option = [...field.options].find(({ value }) => isText(value)) ?? field.appendChild(new Option(text.replace(/^'(.*)'$/, "$1"), text));
    if (text !== field.dataset.filled) option.selected = true;
  } else if (!field.matches(":focus") || field.value === field.dataset.filled) {
    if (field.value !== text) field.value = text;
    // A slider rounds its value to a step, so the number beside it is that of the var.
    if (field.nextElementSibling instanceof HTMLOutputElement) field.nextElementSibling.value = text;
  }
  field.dataset.filled = text;
}
