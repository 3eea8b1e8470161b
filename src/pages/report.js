// The viewer of the test report: one for each failing scene, with the view and the zoom shared by all.

/** Whole multiples, so that every pixel stays a crisp square. 0 fits the picture to its pane. */
const ZOOMS = [0, 1, 2, 4, 8, 16, 32];
/** Room is left round a picture for its edge, px. */
const EDGE = 1;
const page = document.body.dataset;
let zoom = 0;
/** @type {number | undefined} */
let blinker;

/** @type {(selector: string, root?: ParentNode) => HTMLElement[]} */
const all = (selector, root = document) => /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);
/** @type {(selector: string, root?: ParentNode) => HTMLElement} */
const one = (selector, root = document) => all(selector, root)[0];
/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/**
 * @param {HTMLElement} element
 * @param {(event: PointerEvent, across: number, down: number) => void} move is given the pixels moved since its last call
 */
function onDrag(element, move) {
  let last = [0, 0];
  element.addEventListener("pointerdown", event => {
    element.setPointerCapture(event.pointerId);
    last = [event.clientX, event.clientY];
  });
  element.addEventListener("pointermove", event => {
    if (!element.hasPointerCapture(event.pointerId)) return;
    move(event, event.clientX - last[0], event.clientY - last[1]);
    last = [event.clientX, event.clientY];
  });
}

/** @type {(pane: HTMLElement) => number[]} its width and height in whole pixels, within the edge */
function roomIn(pane) {
  const { width, height } = pane.getBoundingClientRect();
  return [width, height].map(side => Math.floor(side) - 2 * EDGE);
}

class Viewer {
  /** @param {HTMLElement} section */
  constructor(section) {
    this.section = section;
    this.views = one(".views", section);
    this.scrub = /** @type {HTMLInputElement} */ (one(".scrub", section));
    this.handle = one(".handle", section);
    this.frames = all("template", section).map(template => template.dataset);
    this.index = this.frames.findIndex(frame => frame.number === this.views.dataset.opening);
    this.size = [1, 1];
    this.swipe = 50;
    /** The point of the picture that zooming keeps in the middle. */
    this.centre = [0, 0];
    /** Once the picture has been moved by hand, it stays so from frame to frame. */
    this.isPanned = false;
    /** Where the pointer last went down. */
    this.pressed = [0, 0];
    this.listen();
    this.swipeTo(50);
    this.show(this.index);
  }

  listen() {
    this.scrub.addEventListener("input", () => this.showNearest(Number(this.scrub.value)));
    const strip = one(".strip", this.section);
    /** @param {MouseEvent} event */
    const followPointer = event => {
      const { left, width } = strip.getBoundingClientRect();
      this.showNearest(((event.clientX - left) / width) * (Number(this.scrub.max) + 1) - 0.5);
    };
    strip.addEventListener("click", followPointer);
    onDrag(strip, followPointer);
    one(".back", this.section).addEventListener("click", () => this.show(this.index - 1));
    one(".next", this.section).addEventListener("click", () => this.show(this.index + 1));
    for (const pane of all(".pane", this.section)) {
      onDrag(pane, (_, across, down) => this.pan(pane, [across, down]));
      // An upward swipe scrolls the page, so a finger moves the picture by a tap.
      pane.addEventListener("pointerdown", event => (this.pressed = [event.clientX, event.clientY]));
      pane.addEventListener("pointerup", event => this.centreOnTap(pane, event));
      pane.firstElementChild?.addEventListener("load", () => this.place(), true);
      new ResizeObserver(() => this.place()).observe(pane);
    }
    onDrag(this.handle, event => {
      const { left, width } = one(".actual", this.section).getBoundingClientRect();
      this.swipeTo((100 * (event.clientX - left)) / width);
    });
  }

  /** @returns {number[][]} the left, top, right and bottom of each change */
  boxes() {
    return JSON.parse(this.frames[this.index].boxes ?? "[]");
  }

  /** @param {number} number of a frame that the report may not have */
  showNearest(number) {
    const distances = this.frames.map(frame => Math.abs(Number(frame.number) - number));
    this.show(distances.indexOf(Math.min(...distances)));
  }

  /** @param {number} index among the frames that the report has */
  show(index) {
    this.index = clamp(index, 0, this.frames.length - 1);
    const frame = this.frames[this.index];
    this.size = [Number(frame.width), Number(frame.height)];
    this.scrub.value = frame.number ?? "0";
    if (!this.isPanned) this.centreOnChange();
    this.scrub.setAttribute("aria-valuetext", `frame ${frame.number}`);
    one(".number", this.section).textContent = frame.number ?? "";
    one(".note", this.section).textContent = frame.note ?? "";
    for (const end of ["x1", "x2"]) one("line", this.section).setAttribute(end, String(Number(frame.number) + 0.5));
    this.views.classList.toggle("pair", Boolean(frame.expected && frame.actual));
    this.views.style.setProperty("--shape", this.size.join(" / "));
    for (const figure of all("figure", this.section)) {
      const source = frame[figure.className];
      figure.hidden = !source;
      if (source) one("img", figure).setAttribute("src", source);
    }
    this.drawBoxes();
    this.place();
  }

  centreOnChange() {
    const [left, top, right, bottom] = this.boxes()[0] ?? [0, 0, ...this.size];
    this.centre = [(left + right) / 2, (top + bottom) / 2];
    this.isPanned = false;
  }

  /** @type {(pane: HTMLElement, event: PointerEvent) => void} */
  centreOnTap(pane, { clientX, clientY, pointerType }) {
    if (pointerType === "mouse" || Math.hypot(clientX - this.pressed[0], clientY - this.pressed[1]) > 10) return;
    const { left, top, width, height } = pane.getBoundingClientRect();
    this.pan(pane, [left + width / 2 - clientX, top + height / 2 - clientY]);
  }

  drawBoxes() {
    const [width, height] = this.size;
    for (const box of all(".box", this.section)) box.remove();
    for (const [left, top, right, bottom] of this.boxes()) {
      const box = one(".diff .sheet", this.section).appendChild(document.createElement("div"));
      box.className = "box";
      box.style.left = `${(100 * left) / width}%`;
      box.style.top = `${(100 * top) / height}%`;
      box.style.width = `${(100 * (right - left)) / width}%`;
      box.style.height = `${(100 * (bottom - top)) / height}%`;
    }
  }

  /** @returns {number} the scale at which the whole picture just fits */
  fittingScale() {
    const pane = one("figure:not([hidden]) .pane", this.section);
    return Math.min(...roomIn(pane).map((room, axis) => room / this.size[axis]));
  }

  /** @returns {number} pixels of the screen to one of the picture */
  scale() {
    return Math.max(ZOOMS[zoom], this.fittingScale());
  }

  /** @type {(pane: HTMLElement) => number[]} the centre, held so that the picture fills what it can of the pane */
  visibleCentre(pane) {
    return roomIn(pane).map((room, axis) => {
      const half = Math.min(room / this.scale(), this.size[axis]) / 2;
      return clamp(this.centre[axis], half, this.size[axis] - half);
    });
  }

  place() {
    for (const pane of all("figure:not([hidden]) .pane", this.section)) {
      const scale = this.scale();
      const [x, y] = this.visibleCentre(pane);
      const { style } = one(".sheet", pane);
      style.width = `${this.size[0] * scale}px`;
      style.height = `${this.size[1] * scale}px`;
      const [width, height] = roomIn(pane);
      style.left = `${EDGE + Math.floor(width / 2 - x * scale + 0.01)}px`;
      style.top = `${EDGE + Math.floor(height / 2 - y * scale + 0.01)}px`;
      const picture = /** @type {HTMLImageElement} */ (one("img", pane));
      picture.style.width = `${picture.naturalWidth * scale}px`;
      pane.toggleAttribute("data-crisp", scale >= 1);
    }
  }

  /** @type {(pane: HTMLElement, moved: number[]) => void} */
  pan(pane, moved) {
    if (zoom === 0) return;
    this.isPanned = true;
    this.centre = this.visibleCentre(pane).map((at, axis) => at - moved[axis] / this.scale());
    this.place();
  }

  /** @param {number} percent */
  swipeTo(percent) {
    this.swipe = clamp(percent, 0, 100);
    this.views.style.setProperty("--swipe", `${this.swipe}%`);
    this.handle.setAttribute("aria-valuenow", this.swipe.toFixed());
  }
}

const sections = all("section");
const viewers = sections.map(section => (one(".views", section) ? new Viewer(section) : undefined));

/** @returns {number} the scene that has the focus if that is in sight, or else the first in sight */
function currentScene() {
  /** @type {(section: HTMLElement) => boolean} */
  const isInSight = section => {
    const { top, bottom } = section.getBoundingClientRect();
    return bottom > innerHeight / 4 && top < innerHeight;
  };
  const focused = sections.findIndex(section => section.contains(document.activeElement) && isInSight(section));
  return focused >= 0 ? focused : Math.max(0, sections.findIndex(isInSight));
}

/** @param {number} steps */
function moveScene(steps) {
  const section = sections[clamp(currentScene() + steps, 0, sections.length - 1)];
  section.focus();
  section.scrollIntoView();
}

/** @param {number} steps through the frames; or of the swipe, if its handle has the focus */
function step(steps) {
  const viewer = viewers[currentScene()];
  if (viewer?.handle === document.activeElement) viewer.swipeTo(viewer.swipe + 2 * steps);
  else viewer?.show(viewer.index + steps);
}

/** @param {number} level among the zooms */
function setZoom(level) {
  zoom = clamp(level, 0, ZOOMS.length - 1);
  document.body.toggleAttribute("data-zoomed", zoom > 0);
  one("#zoom").textContent = zoom ? `${ZOOMS[zoom]}×` : "fit";
  for (const viewer of viewers) {
    if (zoom === 0) viewer?.centreOnChange();
    viewer?.place();
  }
}

/** @param {number} way 1 or -1. Zooms at which the picture would be no larger than it is when it fits are passed over. */
function stepZoom(way) {
  const fitting = viewers[currentScene()]?.fittingScale() ?? 0;
  const least = ZOOMS.findIndex(scale => scale > fitting);
  if (way > 0) setZoom(Math.max(zoom + 1, least));
  else setZoom(zoom > least ? zoom - 1 : 0);
}

function flip() {
  page.shown = page.shown === "expected" ? "actual" : "expected";
}

/** @param {string | undefined} mode */
function setMode(mode) {
  page.mode = mode;
  for (const button of all("button[data-mode]")) button.setAttribute("aria-pressed", String(button.dataset.mode === mode));
  clearInterval(blinker);
  if (mode === "blink") blinker = setInterval(flip, 600);
}

function blinkByHand() {
  setMode("blink");
  clearInterval(blinker);
  flip();
}

for (const button of all("button[data-mode]")) button.addEventListener("click", () => setMode(button.dataset.mode));
one("#in").addEventListener("click", () => stepZoom(1));
one("#out").addEventListener("click", () => stepZoom(-1));
one("#fit").addEventListener("click", () => setZoom(0));

/** @type {Record<string, (() => void) | undefined>} */
const KEYS = {
  1: () => setMode("side"),
  2: () => setMode("swipe"),
  3: () => setMode("blink"),
  0: () => setZoom(0),
  "+": () => stepZoom(1),
  "=": () => stepZoom(1),
  "-": () => stepZoom(-1),
  ArrowLeft: () => step(-1),
  ArrowRight: () => step(1),
  j: () => moveScene(1),
  k: () => moveScene(-1),
  b: blinkByHand,
};
addEventListener("keydown", event => {
  const action = KEYS[event.key];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  // Text that scrolls and a player of sound need the arrows.
  if (event.key.startsWith("Arrow") && event.target instanceof Element && event.target.matches("pre, audio")) return;
  event.preventDefault();
  action();
});
