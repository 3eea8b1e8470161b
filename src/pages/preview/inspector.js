// The world's coordinates under the pointer, and the body that was chosen.
import { part, showText, typedPart } from "./parts.js";
import { picture } from "./picture.js";

/**
 * @typedef {object} Body
 * @property {number} id
 * @property {string} table
 * @property {number} index
 * @property {[number, number]} position
 * @property {number} reach
 * @property {number} speed
 * @property {[string, string][]} vars
 */

/** A click may miss a body by this many pixels of the screen. */
const SLACK = 6;
/** While the clip plays, the body is looked up this often, ms. */
const REFRESH = 200;

const idField = typedPart("body-id", HTMLInputElement);

/** @type {PointerEvent | null} */
let pointer = null;
/** @type {number | null} */
let chosenId = null;
/** @type {{ body: Body | null, shown: typeof picture.shown, at: number }} */
let answer = { body: null, shown: null, at: 0 };
let asked = 0;
let isAsking = false;
/** @type {Pick<import("./server.js").Scene, "speedUnit" | "origin" | "pixel">} */
let units = { speedUnit: "", origin: [0, 0], pixel: [1, 1] };

/**
 * A coordinate of the world in the scene's units, to about a tenth of a pixel.
 * @param {number} pixels
 * @param {number} axis
 */
function coordinate(pixels, axis) {
  const value = (pixels - units.origin[axis]) * units.pixel[axis];
  const decimals = Math.ceil(1 - Math.log10(units.pixel[0]));
  return Math.abs(decimals) > 5 ? value.toExponential(3) : value.toFixed(Math.max(0, decimals));
}

/** @param {MouseEvent} event */
function inWorld(event) {
  if (!picture.shown) return null;
  const [[left, top], [right, bottom]] = picture.shown.corners;
  const box = part("picture").getBoundingClientRect();
  const pixel = (right - left) / box.width;
  return { x: left + (event.clientX - box.left) * pixel, y: top + ((event.clientY - box.top) * (bottom - top)) / box.height, pixel };
}

/** @param {string} query */
async function ask(query) {
  const shown = picture.shown;
  const number = ++asked;
  isAsking = true;
  /** @type {Body | null | undefined} */
  const body = await fetch(`body/${shown?.frame}?${query}`)
    .then(response => response.json())
    .catch(() => undefined);
  if (number !== asked) return;
  isAsking = false;
  answer = { body: body ?? null, shown: body === undefined ? null : shown, at: performance.now() };
  if (body) chosenId = body.id;
  list(answer.body);
}

/** @param {Body | null} body */
function list(body) {
  const absence = chosenId === null ? "Or click one in the picture." : `Body ${chosenId} is not in this frame.`;
  showText("no-body", body ? "" : absence);
  const rows = body
    ? [
        ["table", body.table],
        ["id", body.id],
        ["i", body.index],
        ["position", body.position.map(coordinate).join(", ")],
        ["speed", `${Number(body.speed.toPrecision(5))} ${units.speedUnit}`],
        ...body.vars,
      ]
    : [];
  const cells = rows.flatMap(row =>
    row.map((text, column) => Object.assign(document.createElement(column === 0 ? "dt" : "dd"), { textContent: text })),
  );
  part("body").replaceChildren(...cells);
}

/** Only a body that was looked up in the very frame on show is ringed. */
function ring() {
  const halo = part("halo");
  const { body, shown } = answer;
  halo.hidden = !body || !shown || shown !== picture.shown;
  if (!body || !shown) return;
  const [[left, top], [right, bottom]] = shown.corners;
  halo.style.left = `${(100 * (body.position[0] - left)) / (right - left)}%`;
  halo.style.top = `${(100 * (body.position[1] - top)) / (bottom - top)}%`;
  halo.style.width = halo.style.height = `${(2 * body.reach * part("stage").clientWidth) / (right - left) + 10}px`;
}

/**
 * @param {import("./server.js").Scene} scene
 * @param {boolean} isPlaying
 */
export function update(scene, isPlaying) {
  units = scene;
  const point = pointer && inWorld(pointer);
  showText("point", point && `x ${coordinate(point.x, 0)}, y ${coordinate(point.y, 1)}`);
  const isDue = performance.now() - answer.at > (isPlaying || !answer.shown ? REFRESH : 0);
  if (chosenId !== null && answer.shown !== picture.shown && !isAsking && isDue) ask(`id=${chosenId}`);
  ring();
}

part("picture").addEventListener("pointermove", event => (pointer = event));
part("picture").addEventListener("pointerleave", () => (pointer = null));
part("picture").addEventListener("click", async event => {
  const point = inWorld(event);
  if (!point) return;
  chosenId = null;
  await ask(`x=${point.x.toFixed(3)}&y=${point.y.toFixed(3)}&reach=${(SLACK * point.pixel).toFixed(3)}`);
  idField.value = String(chosenId ?? "");
  if (answer.body && innerWidth > 720) part("body").scrollIntoView({ block: "nearest" });
});
idField.addEventListener("input", () => {
  chosenId = idField.value !== "" && idField.validity.valid ? idField.valueAsNumber : null;
  // An answer that is on its way is for the body before.
  asked++;
  isAsking = false;
  answer = { body: null, shown: null, at: 0 };
  if (chosenId === null) list(null);
});
