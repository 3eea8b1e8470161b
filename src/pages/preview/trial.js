// The controls for the seed and the vars, and the command that renders what they give.
import { fieldFor, show, valueIn } from "./fields.js";
import { part, typedPart } from "./parts.js";

/** @typedef {import("./server.js").Var} Var */
/** @typedef {import("./fields.js").Field} Field */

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
  show(input, text);
}

/** @param {Var} written */
function rowOf(written) {
  const { name, text, control } = written;
  const label = Object.assign(document.createElement("label"), { textContent: control?.label ?? name, htmlFor: `var-${name}` });
  const input = Object.assign(fieldFor(written), { id: `var-${name}`, autocomplete: "off" });
  input.addEventListener("change", () => {
    const value = valueIn(input);
    send(input, value === "" || value === text ? { var: name } : { var: name, value });
  });
  inputs.set(name, input);

  const reset = Object.assign(document.createElement("button"), { className: "reset", textContent: "↺" });
  reset.title = `Back to ${text}`;
  reset.ariaLabel = `Reset ${name}`;
  reset.addEventListener("click", () => send(input, { var: name }));
  const row = Object.assign(document.createElement("div"), { className: "row" });
  row.append(label, input, reset);
  if (control?.kind === "slider") {
    const reading = document.createElement("output");
    input.addEventListener("input", () => (reading.value = input.value));
    input.after(reading);
    row.classList.add("slider");
  }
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
    const offered = state.vars.filter(({ isOffered }) => isOffered);
    part("vars").replaceChildren(...offered.map(rowOf));
    part("vars-title").hidden = offered.length === 0;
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
  if (!isField || ["checkbox", "range"].includes(target.type) || (key !== "Escape" && key !== "Enter")) return;
  event.preventDefault();
  if (key === "Escape") target.value = target.dataset.filled ?? target.value;
  target.blur();
});
seed.addEventListener("change", () => send(seed, seed.value === "" ? {} : { value: seed.value }));
part("previous-seed").addEventListener("click", () => stepSeed(-1n));
part("next-seed").addEventListener("click", () => stepSeed(1n));
part("reset-seed").addEventListener("click", () => send(seed, {}));
part("copy").addEventListener("click", copy);
