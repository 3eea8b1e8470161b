// The world's coordinates under the pointer, and the body that was chosen.
import { element } from "./parts.js";

/** @import { Backend, Body, Pick, Scene } from "./backend.js" */
/** @import { Parts } from "./parts.js" */
/** @import { Picture } from "./picture.js" */

/** A click may miss a body by this many pixels of the screen. */
const SLACK = 6;
/** While the clip plays, the body is looked up this often, ms. */
const REFRESH = 200;

export class Inspector {
  /** @type {PointerEvent | null} */
  #pointer = null;
  /** @type {number | null} */
  #chosenId = null;
  /** @type {{ body: Body | null, shown: Picture["shown"], at: number }} */
  #answer = { body: null, shown: null, at: 0 };
  #asked = 0;
  #isAsking = false;
  /** @type {{ speedUnit: string, origin: number[], pixel: number[] }} */
  #units = { speedUnit: "", origin: [0, 0], pixel: [1, 1] };

  /**
   * @param {Parts} parts
   * @param {Backend} backend
   * @param {Picture} picture
   */
  constructor(parts, backend, picture) {
    this.parts = parts;
    this.backend = backend;
    this.picture = picture;
    this.idField = parts.typed("body-id", HTMLInputElement);
    const canvas = parts.get("picture");
    canvas.addEventListener("pointermove", event => (this.#pointer = event));
    canvas.addEventListener("pointerleave", () => (this.#pointer = null));
    canvas.addEventListener("click", event => this.#chooseAt(event));
    this.idField.addEventListener("input", () => this.#chooseById());
  }

  /**
   * @param {Scene} scene
   * @param {boolean} isPlaying
   */
  update(scene, isPlaying) {
    this.#units = scene;
    const point = this.#pointer && this.#inWorld(this.#pointer);
    this.parts.showText("point", point && `x ${this.#coordinate(point.x, 0)}, y ${this.#coordinate(point.y, 1)}`);
    const { at, shown } = this.#answer;
    const isDue = performance.now() - at > (isPlaying || !shown ? REFRESH : 0);
    if (this.#chosenId !== null && shown !== this.picture.shown && !this.#isAsking && isDue) this.#ask({ id: this.#chosenId });
    this.#ring();
  }

  /**
   * A coordinate of the world in the scene's units, to about a tenth of a pixel.
   * @param {number} pixels
   * @param {number} axis
   */
  #coordinate(pixels, axis) {
    const { origin, pixel } = this.#units;
    const value = (pixels - origin[axis]) * pixel[axis];
    const decimals = Math.ceil(1 - Math.log10(pixel[0]));
    return Math.abs(decimals) > 5 ? value.toExponential(3) : value.toFixed(Math.max(0, decimals));
  }

  /** @param {MouseEvent} event */
  #inWorld(event) {
    if (!this.picture.shown) return null;
    const [[left, top], [right, bottom]] = this.picture.shown.corners;
    const box = this.parts.get("picture").getBoundingClientRect();
    const pixel = (right - left) / box.width;
    return { x: left + (event.clientX - box.left) * pixel, y: top + ((event.clientY - box.top) * (bottom - top)) / box.height, pixel };
  }

  /** @param {MouseEvent} event */
  async #chooseAt(event) {
    const point = this.#inWorld(event);
    if (!point) return;
    this.#chosenId = null;
    await this.#ask({ x: point.x, y: point.y, reach: SLACK * point.pixel });
    this.idField.value = String(this.#chosenId ?? "");
    if (this.#answer.body && this.parts.get("player").clientWidth > 600) this.parts.get("body").scrollIntoView({ block: "nearest" });
  }

  #chooseById() {
    const { value, validity, valueAsNumber } = this.idField;
    this.#chosenId = value !== "" && validity.valid ? valueAsNumber : null;
    // An answer that is on its way is for the body before.
    this.#asked++;
    this.#isAsking = false;
    this.#answer = { body: null, shown: null, at: 0 };
    if (this.#chosenId === null) this.#list(null);
  }

  /** @param {Pick} pick */
  async #ask(pick) {
    const { shown } = this.picture;
    const number = ++this.#asked;
    this.#isAsking = true;
    const body = await this.backend.body(shown?.frame ?? 0, pick).catch(() => undefined);
    if (number !== this.#asked) return;
    this.#isAsking = false;
    this.#answer = { body: body ?? null, shown: body === undefined ? null : shown, at: performance.now() };
    if (body) this.#chosenId = body.id;
    this.#list(this.#answer.body);
  }

  /** @param {Body | null} body */
  #list(body) {
    const absence = this.#chosenId === null ? "Or click one in the picture." : `Body ${this.#chosenId} is not in this frame.`;
    this.parts.showText("no-body", body ? "" : absence);
    const rows = body
      ? [
          ["table", body.table],
          ["id", body.id],
          ["i", body.index],
          ["position", body.position.map((pixels, axis) => this.#coordinate(pixels, axis)).join(", ")],
          ["speed", `${Number(body.speed.toPrecision(5))} ${this.#units.speedUnit}`],
          ...body.vars,
        ]
      : [];
    const cells = rows.flatMap(([name, value]) => [element("dt", {}, String(name)), element("dd", {}, String(value))]);
    this.parts.get("body").replaceChildren(...cells);
  }

  /** Only a body that was looked up in the very frame on show is ringed. */
  #ring() {
    const halo = this.parts.get("halo");
    const { body, shown } = this.#answer;
    halo.hidden = !body || !shown || shown !== this.picture.shown;
    if (!body || !shown) return;
    const [[left, top], [right, bottom]] = shown.corners;
    halo.style.left = `${(100 * (body.position[0] - left)) / (right - left)}%`;
    halo.style.top = `${(100 * (body.position[1] - top)) / (bottom - top)}%`;
    halo.style.width = halo.style.height = `${(2 * body.reach * this.parts.get("stage").clientWidth) / (right - left) + 10}px`;
  }
}
