// Fetches frames at the window's size, one at a time, and shows them.
import { part, sleep, typedPart } from "./parts.js";

/**
 * @typedef {{ version: string, frame: number, scale: number }} Wanted
 * @typedef {[[number, number], [number, number]]} Corners The top left and bottom right, in the world.
 */

/** A request that is overtaken is given this long to finish, or nothing would show while scrubbing, ms. */
const GRACE = 100;

const canvas = typedPart("picture", HTMLCanvasElement);

export const picture = {
  /** @type {(Wanted & { isExact: boolean, corners: Corners }) | null} */
  shown: null,
  /** About how long a frame takes to come, s. */
  latency: 0,
  /** @type {{ wanted: Wanted, message: string } | null} */
  failure: null,
};

/** @type {{ wanted: Wanted, isQuick: boolean, began: number, controller: AbortController } | null} */
let request = null;

/**
 * @param {Wanted} one
 * @param {Wanted | null | undefined} other
 */
export const isSame = (one, other) =>
  one.version === other?.version && one.frame === other.frame && one.scale === other.scale;

/**
 * Fits the picture into the window, and returns the scale to draw it at.
 * @param {import("./server.js").Scene} scene
 */
export function fit(scene) {
  const room = part("room");
  const share = Math.min(1, room.clientWidth / scene.width, room.clientHeight / scene.height);
  part("stage").style.width = `${Math.floor(scene.width * share)}px`;
  part("stage").style.height = `${Math.floor(scene.height * share)}px`;
  // In steps, so that the server need not start afresh for every pixel of a resize.
  return Math.min(1, Math.max(1, Math.ceil(share * devicePixelRatio * 32)) / 32);
}

/**
 * A quick picture comes first. Where its trail may be a level out, one at rest is then drawn exactly.
 * @param {Wanted} wanted
 * @param {boolean} isAtRest
 */
export function want(wanted, isAtRest) {
  if (request) {
    const isOvertaken = !isSame(wanted, request.wanted) && (isAtRest || !request.isQuick);
    if (isOvertaken && (!request.isQuick || performance.now() - request.began > GRACE)) request.controller.abort();
    return;
  }
  const isShown = isSame(wanted, picture.shown);
  if (isSame(wanted, picture.failure?.wanted) || (isShown && (picture.shown?.isExact || !isAtRest))) return;

  const controller = new AbortController();
  request = { wanted, isQuick: !isShown, began: performance.now(), controller };
  show(wanted, !isShown, controller.signal)
    .catch(() => controller.signal.aborted || sleep(100))
    .finally(() => (request = null));
}

/**
 * @param {Wanted} wanted
 * @param {boolean} isQuick
 * @param {AbortSignal} signal
 */
async function show(wanted, isQuick, signal) {
  const began = performance.now();
  const response = await fetch(`frame/${wanted.frame}?scale=${wanted.scale}&quick=${isQuick}&impatient=true`, { signal });
  if (response.status === 500) picture.failure = { wanted, message: await response.text() };
  if (response.status !== 200) return sleep(20);

  const bitmap = await createImageBitmap(await response.blob(), { colorSpaceConversion: "none" });
  if (canvas.width !== bitmap.width || canvas.height !== bitmap.height) {
    canvas.width = bitmap.width;
    canvas.height = bitmap.height;
  }
  const context = canvas.getContext("2d");
  context?.clearRect(0, 0, canvas.width, canvas.height);
  context?.drawImage(bitmap, 0, 0);
  bitmap.close();

  const isExact = response.headers.get("x-exact") === "true";
  picture.shown = { ...wanted, isExact, corners: JSON.parse(response.headers.get("x-corners") ?? "") };
  picture.failure = null;
  const seconds = Math.min(0.25, (performance.now() - began) / 1000);
  if (isQuick) picture.latency += (seconds - picture.latency) / 8;
}
