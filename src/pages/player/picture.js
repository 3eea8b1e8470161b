// Asks for frames at the size that there is room for, one at a time, and shows them.
import { sleep } from "./parts.js";

/** @import { Backend, Corners, Scene, Wanted } from "./backend.js" */
/** @import { Parts } from "./parts.js" */

/** A request that is overtaken is given this long to finish, or nothing would show while scrubbing, ms. */
const GRACE = 100;
/** A small scene is drawn larger than it is only up to this many pixels, so that it still plays smoothly. */
const MOST_PIXELS = 1_000_000;

/**
 * @param {Wanted} one
 * @param {Wanted | null | undefined} other
 */
export const isSame = (one, other) =>
  one.version === other?.version && one.frame === other.frame && one.scale === other.scale;

export class Picture {
  /** @type {(Wanted & { isExact: boolean, corners: Corners }) | null} */
  shown = null;
  /** About how long a frame takes to come, s. */
  latency = 0;
  /** @type {{ wanted: Wanted, message: string } | null} */
  failure = null;
  /** @type {{ wanted: Wanted, isQuick: boolean, began: number, controller: AbortController } | null} */
  #request = null;
  /** @type {Wanted | null} While the clip runs: one that had to wait for that request, and follows it at once. */
  #next = null;

  /**
   * @param {Parts} parts
   * @param {Backend} backend
   */
  constructor(parts, backend) {
    this.parts = parts;
    this.backend = backend;
  }

  clear() {
    this.#request?.controller.abort();
    this.shown = this.failure = this.#next = null;
    this.parts.typed("picture", HTMLCanvasElement).width = 1;
  }

  /**
   * Fits the picture into its room, and returns the scale to draw it at.
   * @param {Scene} scene
   * @param {boolean} mayGrow
   */
  fit({ width, height }, mayGrow) {
    const room = this.parts.get("room");
    room.style.setProperty("--shape", `${width} / ${height}`);
    const share = Math.min(mayGrow ? Infinity : 1, room.clientWidth / width, room.clientHeight / height);
    const { style } = this.parts.get("stage");
    style.width = `${Math.floor(width * share)}px`;
    style.height = `${Math.floor(height * share)}px`;
    const most = mayGrow ? Math.max(1, Math.sqrt(MOST_PIXELS / (width * height))) : 1;
    // In steps, so that the drawing need not start afresh for every pixel of a resize.
    return Math.max(1, Math.ceil(Math.min(most, share * devicePixelRatio) * 32)) / 32;
  }

  /**
   * A quick picture comes first. Where its trail may be a level out, one at rest is then drawn exactly.
   * @param {Wanted} wanted
   * @param {boolean} isAtRest
   */
  want(wanted, isAtRest) {
    const request = this.#request;
    this.#next = request && !isAtRest ? wanted : null;
    if (request) {
      const isOutdated = isAtRest || !request.isQuick || wanted.version !== request.wanted.version;
      const isOvertaken = !isSame(wanted, request.wanted) && isOutdated;
      if (isOvertaken && (!request.isQuick || performance.now() - request.began > GRACE)) request.controller.abort();
      return;
    }
    const isShown = isSame(wanted, this.shown);
    if (isSame(wanted, this.failure?.wanted) || (isShown && (this.shown?.isExact || !isAtRest))) return;

    const controller = new AbortController();
    this.#request = { wanted, isQuick: !isShown, began: performance.now(), controller };
    this.#show(wanted, !isShown, controller.signal)
      .catch(() => controller.signal.aborted || sleep(100))
      .finally(() => {
        this.#request = null;
        if (this.#next) this.want(this.#next, false);
      });
  }

  /**
   * @param {Wanted} wanted
   * @param {boolean} isQuick
   * @param {AbortSignal} signal
   */
  async #show(wanted, isQuick, signal) {
    const began = performance.now();
    const answer = await this.backend.picture(wanted, isQuick, signal);
    if (answer && "failure" in answer) this.failure = { wanted, message: answer.failure };
    if (!answer || "failure" in answer) return sleep(20);

    const { image, isExact, corners } = answer;
    paint(this.parts.typed("picture", HTMLCanvasElement), image);
    this.shown = { ...wanted, isExact, corners };
    this.failure = null;
    const seconds = Math.min(0.25, (performance.now() - began) / 1000);
    if (isQuick) this.latency += (seconds - this.latency) / 8;
  }
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {ImageBitmap | ImageData} image
 */
function paint(canvas, image) {
  if (canvas.width !== image.width || canvas.height !== image.height) {
    canvas.width = image.width;
    canvas.height = image.height;
  }
  const context = canvas.getContext("2d");
  if (image instanceof ImageData) return context?.putImageData(image, 0, 0);
  context?.clearRect(0, 0, canvas.width, canvas.height);
  context?.drawImage(image, 0, 0);
  image.close();
}
