// Draws what is simulated, the hits, the firings of rules and the shots of a film behind the scrubber.
import { part, typedPart } from "./parts.js";

/** @typedef {{ hits: number, rules: string[] }} Bin */

/** While the simulation runs, the marks are fetched this often, ms. */
const REFRESH = 300;

const canvas = typedPart("marks", HTMLCanvasElement);
/** @type {Bin[]} */
let bins = [];
let readyShare = 0;
/** @type {{ name: string, share: number }[]} Each with where it begins. */
let shots = [];
let fetched = { key: "", at: -REFRESH };

/** @param {import("./server.js").State} state */
export async function update(state) {
  const scene = state.scene;
  const key = `${state.version} ${scene?.frames} ${scene?.ready}`;
  const isWhole = scene?.ready === scene?.frames;
  if (!scene || key === fetched.key || (!isWhole && performance.now() - fetched.at < REFRESH)) return;
  fetched = { key, at: performance.now() };
  const timeline = await fetch("timeline")
    .then(response => response.json())
    .catch(() => null);
  if (fetched.key !== key) return;
  bins = timeline?.bins ?? [];
  readyShare = scene.frames ? scene.ready / scene.frames : 0;
  shots = scene.shots.map(shot => ({ name: shot.name, share: shot.start / (scene.frames ?? 1) }));
  draw();
}

function draw() {
  const width = (canvas.width = Math.round(canvas.clientWidth * devicePixelRatio));
  const height = (canvas.height = Math.round(canvas.clientHeight * devicePixelRatio));
  const context = canvas.getContext("2d");
  if (!context) return;
  const style = getComputedStyle(canvas);
  context.fillStyle = style.getPropertyValue("--line");
  context.fillRect(0, 0, width * readyShare, height);

  const mostHits = Math.max(1, ...bins.map(bin => bin.hits));
  const thickness = Math.max(devicePixelRatio, Math.min(width / bins.length, 2 * devicePixelRatio));
  for (const [index, bin] of bins.entries()) {
    const left = ((width - thickness) * index) / Math.max(1, bins.length - 1);
    if (bin.rules.length > 0) {
      context.fillStyle = style.getPropertyValue("--bad");
      context.fillRect(left, 0, thickness, 0.3 * height);
    }
    if (bin.hits > 0) {
      const tall = 0.6 * height * (0.35 + 0.65 * Math.sqrt(bin.hits / mostHits));
      context.fillStyle = style.getPropertyValue("--accent");
      context.fillRect(left, height - tall, thickness, tall);
    }
  }
  drawShots(context, style);
}

/**
 * A line where each begins, and its name if that fits.
 * @param {CanvasRenderingContext2D} context
 * @param {CSSStyleDeclaration} style
 */
function drawShots(context, style) {
  const { width, height } = canvas;
  context.font = `${11 * devicePixelRatio}px ${style.fontFamily}`;
  context.textBaseline = "top";
  context.fillStyle = style.color;
  for (const [index, shot] of shots.entries()) {
    const left = Math.round(width * shot.share);
    const gap = 4 * devicePixelRatio;
    context.fillRect(left, 0, devicePixelRatio, height);
    const room = width * (shots[index + 1]?.share ?? 1) - left - 2 * gap;
    if (context.measureText(shot.name).width <= room) context.fillText(shot.name, left + gap, gap / 2);
  }
}

/**
 * Says what the marks within a few pixels of the pointer stand for.
 * @param {PointerEvent} event
 */
function describe(event) {
  const box = canvas.getBoundingClientRect();
  /** @param {number} x */
  const binAt = x => Math.max(0, Math.round(((x - box.left) / box.width) * (bins.length - 1)));
  const near = bins.slice(binAt(event.clientX - 2), binAt(event.clientX + 2) + 1);
  const hits = near.reduce((sum, bin) => sum + bin.hits, 0);
  const lines = [...new Set(near.flatMap(bin => bin.rules))].map(title => title.replaceAll("`", ""));
  if (hits > 0) lines.push(hits === 1 ? "1 hit" : `${hits} hits`);
  const shot = shots.filter(shot => shot.share <= (event.clientX - box.left) / box.width).pop();
  if (shot) lines.unshift(`shot ${shot.name}`);
  part("scrub").title = lines.join("\n");
}

part("scrub").addEventListener("pointermove", describe);
new ResizeObserver(draw).observe(canvas);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
