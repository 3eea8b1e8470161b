// Draws what is simulated, the hits, the firings of rules and the shots of a film behind the scrubber.

/** @import { Backend, Bin, State } from "./backend.js" */
/** @import { Parts } from "./parts.js" */

/** While the simulation runs, the marks are fetched this often, ms. */
const REFRESH = 300;

export class Timeline {
  /** @type {Bin[]} */
  #bins = [];
  #readyShare = 0;
  /** @type {{ name: string, share: number }[]} Each with where it begins. */
  #shots = [];
  #fetched = { key: "", at: -REFRESH };

  /**
   * @param {Parts} parts
   * @param {Backend} backend
   */
  constructor(parts, backend) {
    this.backend = backend;
    this.canvas = parts.typed("marks", HTMLCanvasElement);
    const scrub = parts.get("scrub");
    scrub.addEventListener("pointermove", event => (scrub.title = this.#describe(event.clientX)));
    new ResizeObserver(() => this.#draw()).observe(this.canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#draw());
  }

  /** @param {State} state */
  async update({ scene, version }) {
    const key = `${version} ${scene?.frames} ${scene?.ready}`;
    const isWhole = scene?.ready === scene?.frames;
    if (!scene || key === this.#fetched.key || (!isWhole && performance.now() - this.#fetched.at < REFRESH)) return;
    this.#fetched = { key, at: performance.now() };
    const timeline = await this.backend.timeline().catch(() => null);
    if (this.#fetched.key !== key) return;
    this.#bins = timeline?.bins ?? [];
    this.#readyShare = scene.frames ? scene.ready / scene.frames : 0;
    this.#shots = scene.shots.map(shot => ({ name: shot.name, share: shot.start / (scene.frames ?? 1) }));
    this.#draw();
  }

  #draw() {
    const { canvas } = this;
    const bins = this.#bins;
    const width = (canvas.width = Math.round(canvas.clientWidth * devicePixelRatio));
    const height = (canvas.height = Math.round(canvas.clientHeight * devicePixelRatio));
    const context = canvas.getContext("2d");
    if (!context) return;
    const style = getComputedStyle(canvas);
    // A canvas cannot take `light-dark()`, so each colour is read from a property that has resolved it.
    const { borderTopColor: line, borderRightColor: bad, borderBottomColor: accent } = style;
    context.fillStyle = line;
    context.fillRect(0, 0, width * this.#readyShare, height);

    const mostHits = Math.max(1, ...bins.map(bin => bin.hits));
    const thickness = Math.max(devicePixelRatio, Math.min(width / bins.length, 2 * devicePixelRatio));
    for (const [index, bin] of bins.entries()) {
      const left = ((width - thickness) * index) / Math.max(1, bins.length - 1);
      if (bin.rules.length > 0) {
        context.fillStyle = bad;
        context.fillRect(left, 0, thickness, 0.3 * height);
      }
      if (bin.hits > 0) {
        const tall = 0.6 * height * (0.35 + 0.65 * Math.sqrt(bin.hits / mostHits));
        context.fillStyle = accent;
        context.fillRect(left, height - tall, thickness, tall);
      }
    }
    this.#drawShots(context, style);
  }

  /**
   * A line where each begins, and its name if that fits.
   * @param {CanvasRenderingContext2D} context
   * @param {CSSStyleDeclaration} style
   */
  #drawShots(context, style) {
    const { width, height } = this.canvas;
    context.font = `${11 * devicePixelRatio}px ${style.fontFamily}`;
    context.textBaseline = "top";
    context.fillStyle = style.color;
    for (const [index, shot] of this.#shots.entries()) {
      const left = Math.round(width * shot.share);
      const gap = 4 * devicePixelRatio;
      context.fillRect(left, 0, devicePixelRatio, height);
      const room = width * (this.#shots[index + 1]?.share ?? 1) - left - 2 * gap;
      if (context.measureText(shot.name).width <= room) context.fillText(shot.name, left + gap, gap / 2);
    }
  }

  /**
   * What the marks within a few pixels of the pointer stand for.
   * @param {number} pointerX
   */
  #describe(pointerX) {
    const box = this.canvas.getBoundingClientRect();
    /** @param {number} x */
    const binAt = x => Math.max(0, Math.round(((x - box.left) / box.width) * (this.#bins.length - 1)));
    const near = this.#bins.slice(binAt(pointerX - 2), binAt(pointerX + 2) + 1);
    const hits = near.reduce((sum, bin) => sum + bin.hits, 0);
    const lines = [...new Set(near.flatMap(bin => bin.rules))].map(title => title.replaceAll("`", ""));
    if (hits > 0) lines.push(hits === 1 ? "1 hit" : `${hits} hits`);
    const shot = this.#shots.filter(shot => shot.share <= (pointerX - box.left) / box.width).pop();
    if (shot) lines.unshift(`shot ${shot.name}`);
    return lines.join("\n");
  }
}
