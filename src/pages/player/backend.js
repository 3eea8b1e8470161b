// What the player asks of its back end: the preview's server, or the engine in a worker.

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
 * @property {string} runWarnings Those of them that only the run has found.
 *
 * @typedef {{ kind: "checkbox" } | { kind: "slider", min: number, max: number, step: number } | { kind: "menu", choices: (number | string)[], names: string[] | null }} Widget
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
 *
 * @typedef {object} Body
 * @property {number} id
 * @property {string} table
 * @property {number} index
 * @property {[number, number]} position
 * @property {number} reach
 * @property {number} speed
 * @property {[string, string][]} vars
 *
 * @typedef {{ id: number } | { x: number, y: number, reach: number }} Pick A body by its id, or near a point of the world.
 * @typedef {{ hits: number, rules: string[] }} Bin What happens in a stretch of the clip.
 * @typedef {{ version: string, frame: number, scale: number }} Wanted
 * @typedef {[[number, number], [number, number]]} Corners The top left and bottom right, in the world.
 * @typedef {{ image: ImageBitmap | ImageData, isExact: boolean, corners: Corners }} Drawn
 * @typedef {{ var?: string, value?: string }} Change Without `var` it is of the seed, and without `value` a reset.
 *
 * @typedef {object} Backend Any of its promises may be rejected, and the player then asks again.
 * @property {State | null} state The latest. Each change makes a new object.
 * @property {{ message: string, resume?: () => void } | null} stop Why it answers no more.
 * @property {(wanted: Wanted, isQuick: boolean, signal: AbortSignal) => Promise<Drawn | { failure: string } | null>} picture
 *   Null if the frame is not simulated yet. The trail of a quick one may be a level out.
 * @property {() => Promise<{ bins: Bin[] } | null>} timeline
 * @property {(second: number) => Promise<ArrayBuffer>} sound Left and right in turn, in 16 bits; empty until it is mixed.
 * @property {(frame: number, pick: Pick) => Promise<Body | null>} body
 * @property {(change: Change) => Promise<string>} tryValue Gives why it is refused, or else nothing.
 */

export {};
