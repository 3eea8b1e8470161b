// What the server says of the scene.
import { sleep } from "./parts.js";

/**
 * @typedef {object} Scene
 * @property {number | null} frames Null until the clip's length is known.
 * @property {number} ready The frames before this one are simulated.
 * @property {number} recorded How many are simulated while the length is not known.
 * @property {string | null} failure Why no more will be.
 * @property {number} fps
 * @property {number} width
 * @property {number} height
 * @property {string} seed
 * @property {string | null} solver A film has none.
 * @property {{ name: string, start: number }[]} shots Each with its first frame.
 * @property {string} speedUnit
 * @property {[number, number]} origin Where the scene's (0, 0) is, in pixels of the world.
 * @property {[number, number]} pixel A pixel to the right and a pixel down, in the scene's units.
 * @property {boolean} hasSound
 * @property {string} warnings
 *
 * @typedef {{ kind: "checkbox" } | { kind: "slider", min: number, max: number, step: number } | { kind: "menu", choices: (number | string)[] }} Widget
 *
 * @typedef {object} Var
 * @property {string} name
 * @property {"flag" | "number" | "formula" | "other"} form
 * @property {string} text
 * @property {Widget & { label: string } | null} control
 * @property {boolean} isOffered
 *
 * @typedef {object} State
 * @property {string} version Of the last good scene.
 * @property {string} name
 * @property {Scene | null} scene
 * @property {string | null} error Of the latest load.
 * @property {string} command
 * @property {Var[]} vars
 * @property {Record<string, string>} triedVars
 * @property {string | null} triedSeed
 * @property {boolean} isLoading
 */

/** @type {{ state: State | null, hasStopped: boolean }} */
export const server = { state: null, hasStopped: false };

/**
 * Asks again and again. A request that waited for a change would hold one of the six connections that all tabs share.
 * @param {(state: State) => void} onState
 */
export async function follow(onState) {
  for (;;) {
    /** @type {State | null} */
    const state = await fetch("state")
      .then(response => response.json())
      .catch(() => null);
    server.hasStopped = state === null;
    if (state) {
      server.state = state;
      onState(state);
    }
    await sleep(document.hidden || !state ? 500 : 60);
  }
}
