// The controls for the seed and the vars, and the command that renders what they give.
import { part, typedPart } from "./parts.js";

/** @typedef {import("./server.js").Var} Var */
/** @typedef {HTMLInputElement | HTMLTextAreaElement} Field */

const seed = typedPart("seed", HTMLInputElement);
/** @type {Map<string, Field>} */
const inputs = new Map();
/** The vars that have controls, as JSON. */
let built = "";
/** Requests go one after the other, so that the last value typed is the one that holds. */
let queue = Promise.resolve();
/** A state that was asked for before the last change was taken would undo it, so those until this time are left out. */
let staleUntil = 0;

/**
 * @param {Field} input
 * @param {Record<string, string>} change Without `var` it is of the seed, and without `value` a reset.
 */
function send(input, change) {
  staleUntil = Infinity;
  const sent = queue.then(async () => {
    const response = await fetch(`try?${new URLSearchParams(change)}`, { method: "POST" }).catch(() => null);
    input.setCustomValidity(response && !response.ok ? await response.text() : "");
    if (!response?.ok) input.reportValidity();
    if (queue === sent) staleUntil = performance.now() + 200;
  });
  queue = sent;
}

/**
 * @param {Field} input
 * @param {string} text
 * @param {boolean} isTried
 */
function fill(input, text, isTried) {
  input.parentElement?.classList.toggle("tried", isTried);
  if (input instanceof HTMLInputElement && input.type === "checkbox") {
    input.checked = text === "true";
  } else if (input.value !== text && (document.activeElement !== input || input.value === input.dataset.filled)) {
    input.value = text;
  }
  input.dataset.filled = text;
}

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
 * A formula gets a field that wraps, so that all of it shows.
 * @param {Var["form"]} form
 * @param {string} text
 * @returns {Field}
 */
function fieldFor(form, text) {
  if (form === "flag") return Object.assign(document.createElement("input"), { type: "checkbox" });
  if (form !== "number") return Object.assign(document.createElement("textarea"), { spellcheck: false });
  return Object.assign(document.createElement("input"), { type: "number", defaultValue: text, step: String(stepOf(text)) });
}

/** @param {Field} field */
function typedValue(field) {
  if (field instanceof HTMLTextAreaElement) return field.value;
  if (field.type === "checkbox") return String(field.checked);
  // TOML wants the zero of 0.5.
  return field.value === "" ? "" : String(field.valueAsNumber);
}

/** @param {Var} written */
function rowOf({ name, form, text }) {
  const label = Object.assign(document.createElement("label"), { textContent: name, htmlFor: `var-${name}` });
  const input = Object.assign(fieldFor(form, text), { id: `var-${name}`, autocomplete: "off" });
  input.addEventListener("change", () => {
    const value = typedValue(input);
    send(input, value === "" || value === text ? { var: name } : { var: name, value });
  });
  inputs.set(name, input);

  const reset = Object.assign(document.createElement("button"), { className: "reset", textContent: "↺" });
  reset.title = `Back to ${text}`;
  reset.ariaLabel = `Reset ${name}`;
  reset.addEventListener("click", () => send(input, { var: name }));
  const row = Object.assign(document.createElement("div"), { className: "row" });
  row.append(label, input, reset);
  return row;
}

/**
 * Each flag is kept on one line where it fits.
 * @param {string} command
 */
function showCommand(command) {
  if (part("command").textContent === command) return;
  const pieces = command.split(/(?<= )(?=--)/);
  part("command").replaceChildren(...pieces.map(textContent => Object.assign(document.createElement("span"), { textContent })));
}

/** @param {import("./server.js").State} state */
export function update(state) {
  showCommand(state.command);
  part("copy").hidden = state.command === "";
  part("for-sound").hidden = !state.scene?.hasSound;
  if (JSON.stringify(state.vars) !== built) {
    built = JSON.stringify(state.vars);
    inputs.clear();
    part("vars").replaceChildren(...state.vars.map(rowOf));
    part("vars-title").hidden = state.vars.length === 0;
  }
  if (performance.now() < staleUntil || state.isLoading) return;
  fill(seed, state.triedSeed ?? state.scene?.seed ?? "", state.triedSeed !== null);
  const tried = new Map(Object.entries(state.triedVars));
  for (const { name, text } of state.vars) {
    const input = inputs.get(name);
    if (input) fill(input, tried.get(name) ?? text, tried.has(name));
  }
}

/** @param {bigint} by */
function stepSeed(by) {
  const from = /^-?\d+$/.test(seed.value) ? seed.value : seed.dataset.filled || "0";
  seed.value = String(BigInt(from) + by);
  send(seed, { value: seed.value });
}

async function copy() {
  getSelection()?.selectAllChildren(part("command"));
  const copying = navigator.clipboard.writeText(part("command").textContent ?? "");
  part("copy").textContent = await copying.then(
    () => "Copied",
    () => "Selected: copy it by hand",
  );
  setTimeout(() => (part("copy").textContent = "Copy"), 1500);
}

// Leaving a field gives the arrow keys back to the clip.
part("panel").addEventListener("keydown", event => {
  const { key, target } = event;
  const isField = target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement;
  if (!isField || target.type === "checkbox" || (key !== "Escape" && key !== "Enter")) return;
  event.preventDefault();
  if (key === "Escape") target.value = target.dataset.filled ?? target.value;
  target.blur();
});
seed.addEventListener("change", () => send(seed, seed.value === "" ? {} : { value: seed.value }));
part("previous-seed").addEventListener("click", () => stepSeed(-1n));
part("next-seed").addEventListener("click", () => stepSeed(1n));
part("reset-seed").addEventListener("click", () => send(seed, {}));
part("copy").addEventListener("click", copy);
