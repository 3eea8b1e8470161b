// The controls for the seed and the vars, and the command that renders what they give.
import { fieldFor, show, valueIn } from "./fields.js";
import { copy, element } from "./parts.js";

/** @import { Backend, Change, State, Var } from "./backend.js" */
/** @import { Field } from "./fields.js" */
/** @import { Parts } from "./parts.js" */

export class Trial {
  /** @type {Map<string, Field>} */
  #inputs = new Map();
  /** The vars that have controls, as JSON. */
  #built = "";
  /** Requests go one after the other, so that the last value typed is the one that holds. */
  #queue = Promise.resolve();
  /** A state that was asked for before the last change was taken would undo it, so those until this time are left out. */
  #staleUntil = 0;

  /**
   * @param {Parts} parts
   * @param {Backend} backend
   * @param {boolean} isForViewer A viewer is offered only what `[controls]` has.
   */
  constructor(parts, backend, isForViewer) {
    this.parts = parts;
    this.backend = backend;
    this.isForViewer = isForViewer;
    const seed = (this.seed = parts.typed("seed", HTMLInputElement));
    parts.get("panel").addEventListener("keydown", leaveField);
    seed.addEventListener("change", () => this.#send(seed, seed.value === "" ? {} : { value: seed.value }));
    parts.get("previous-seed").addEventListener("click", () => this.#stepSeed(-1n));
    parts.get("next-seed").addEventListener("click", () => this.#stepSeed(1n));
    parts.get("reset-seed").addEventListener("click", () => this.#send(seed, {}));
    parts.get("copy").addEventListener("click", () => copy(parts.get("command"), parts.get("copy")));
  }

  /** @param {State} state */
  update(state) {
    const { parts } = this;
    this.#showCommand(state.command);
    parts.get("copy").hidden = state.command === "";
    parts.get("for-sound").hidden = !state.scene?.hasSound;
    if (JSON.stringify(state.vars) !== this.#built) {
      this.#built = JSON.stringify(state.vars);
      this.#inputs.clear();
      const offered = state.vars.filter(({ isOffered, control }) => (this.isForViewer ? control : isOffered));
      parts.get("vars").replaceChildren(...offered.map(written => this.#rowOf(written)));
      parts.get("vars-title").hidden = offered.length === 0;
      parts.get("panel").hidden = this.isForViewer && offered.length === 0;
    }
    if (performance.now() < this.#staleUntil || state.isLoading) return;
    fill(this.seed, state.triedSeed ?? state.scene?.seed ?? "", state.triedSeed !== null);
    const tried = new Map(Object.entries(state.triedVars));
    for (const { name, text } of state.vars) {
      const input = this.#inputs.get(name);
      if (input) fill(input, tried.get(name) ?? text, tried.has(name));
    }
  }

  /**
   * @param {Field} input
   * @param {Change} change
   */
  #send(input, change) {
    this.#staleUntil = Infinity;
    const sent = this.#queue.then(async () => {
      const refusal = await this.backend.tryValue(change).catch(() => "");
      input.setCustomValidity(refusal);
      if (refusal) input.reportValidity();
      if (this.#queue === sent) this.#staleUntil = performance.now() + 200;
    });
    this.#queue = sent;
  }

  /** @param {Var} written */
  #rowOf(written) {
    const { name, text, control } = written;
    const label = element("label", { htmlFor: `var-${name}` }, control?.label ?? name);
    const input = Object.assign(fieldFor(written), { id: `var-${name}`, autocomplete: "off" });
    // The picture follows a slider while it is dragged.
    input.addEventListener(control?.kind === "slider" ? "input" : "change", () => {
      const value = valueIn(input);
      this.#send(input, value === "" || value === text ? { var: name } : { var: name, value });
    });
    this.#inputs.set(name, input);

    const reset = element("button", { className: "reset", title: `Back to ${text}`, ariaLabel: `Reset ${label.textContent}` }, "↺");
    reset.addEventListener("click", () => this.#send(input, { var: name }));
    const row = element("div", { className: "row" }, label, input, reset);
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
  #showCommand(command) {
    const shown = this.parts.get("command");
    if (shown.textContent === command) return;
    shown.replaceChildren(...command.split(/(?<= )(?=--)/).map(piece => element("span", {}, piece)));
  }

  /** @param {bigint} by */
  #stepSeed(by) {
    const { seed } = this;
    const from = /^-?\d+$/.test(seed.value) ? seed.value : seed.dataset.filled || "0";
    seed.value = String(BigInt(from) + by);
    this.#send(seed, { value: seed.value });
  }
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

/**
 * Leaving a field gives the arrow keys back to the clip.
 * @param {KeyboardEvent} event
 */
function leaveField(event) {
  const { key, target } = event;
  const isField = target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement;
  if (!isField || ["checkbox", "range"].includes(target.type) || (key !== "Escape" && key !== "Enter")) return;
  event.preventDefault();
  if (key === "Escape") target.value = target.dataset.filled ?? target.value;
  target.blur();
}
