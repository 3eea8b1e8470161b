// Plays the clip's sound, a second at a time, in step with the playback.
import { sleep } from "./parts.js";

/** @import { Backend, State } from "./backend.js" */
/** @import { Parts } from "./parts.js" */

const SAMPLE_RATE = 48000;
/** Once it is this far out of step, it starts again at the right place, s. */
const MOST_DRIFT = 0.05;
/** A sound is started this far ahead, so that none of it is late, s. */
const LEAD = 0.02;
/** The picture waits no longer than this for the sound to begin, ms. */
const PATIENCE = 700;

/**
 * Times count from the start of the first lap of the clip, in seconds.
 * @typedef {object} Playing
 * @property {string} version Of the scene.
 * @property {number} since When the playback began, by the page's clock in ms.
 * @property {number} from The time at which it began.
 * @property {number | null} origin The context's time at time 0; null until the first samples are there.
 * @property {Map<number, AudioBufferSourceNode>} sources By the time at which each starts.
 */

export class Sound {
  /** @type {AudioContext | null} */
  #context = null;
  #isResuming = false;
  /** @type {Playing | null} */
  #current = null;
  /** @type {{ version: string, buffers: Map<number, AudioBuffer | null> }} By second of the clip; null while it is fetched. */
  #fetched = { version: "", buffers: new Map() };

  /**
   * @param {Parts} parts
   * @param {Backend} backend
   * @param {boolean} isMuted
   */
  constructor(parts, backend, isMuted) {
    this.parts = parts;
    this.backend = backend;
    this.isMuted = isMuted;
    for (const gesture of ["click", "keydown"]) {
      parts.root.addEventListener(gesture, () => {
        this.#isResuming = this.#isBlocked;
        this.#context?.resume().finally(() => (this.#isResuming = false));
      });
    }
    addEventListener("visibilitychange", () => this.stop());
  }

  stop() {
    for (const source of this.#current?.sources.values() ?? []) source.stop();
    this.#current = null;
  }

  /** A browser keeps a page silent until it is first clicked or typed in. */
  get #isBlocked() {
    return this.#context?.state === "suspended";
  }

  toggleMute() {
    this.isMuted = !this.isMuted && !this.#isBlocked;
  }

  /** @param {State} state */
  #isWanted(state) {
    return Boolean(state.scene?.hasSound) && !this.isMuted && (!this.#isBlocked || this.#isResuming);
  }

  /**
   * Whether a clip that plays may move on. It waits for its sound to reach the speakers, or the start of that would be skipped.
   * @param {State} state
   */
  hasBegun(state) {
    const current = this.#current;
    if (!this.#context || !this.#isWanted(state)) return true;
    if (current?.version !== state.version) return false;
    const isHeard = current.origin !== null && heardTime(this.#context) >= current.origin + current.from;
    return isHeard || performance.now() - current.since > PATIENCE;
  }

  /**
   * @param {State} state
   * @param {number | null} time Null if the clip is not running.
   */
  follow(state, time) {
    const { scene, version } = state;
    if (scene?.hasSound && !this.isMuted) this.#context ??= new AudioContext({ sampleRate: SAMPLE_RATE });
    this.parts.showText("mute", !scene?.hasSound ? "" : this.isMuted || this.#isBlocked ? "Unmute" : "Mute");
    const context = this.#context;
    if (!context || !scene?.frames || time === null || !this.#isWanted(state)) return this.stop();
    if (this.#current?.version !== version) this.stop();
    let current = (this.#current ??= { version, since: performance.now(), from: time, origin: null, sources: new Map() });
    if (this.#fetched.version !== version) this.#fetched = { version, buffers: new Map() };
    const [now, next] = piecesAt(time, scene.frames / scene.fps);
    for (const second of this.#fetched.buffers.keys()) {
      if (second !== now.second && second !== next.second) this.#fetched.buffers.delete(second);
    }
    const buffers = [this.#bufferOf(context, now.second), this.#bufferOf(context, next.second)];
    if (this.#isBlocked || (current.origin === null && !buffers[0])) return;
    current.origin ??= context.currentTime + LEAD - time;
    if (this.hasBegun(state) && Math.abs(heardTime(context) - time - current.origin) > MOST_DRIFT) {
      this.stop();
      current = this.#current = { ...current, from: -Infinity, origin: heardTime(context) - time, sources: new Map() };
    }
    for (const [index, { start }] of [now, next].entries()) schedule(context, current, start, buffers[index]);
  }

  /**
   * Null until it has been fetched.
   * @param {AudioContext} context
   * @param {number} second
   */
  #bufferOf(context, second) {
    const { buffers } = this.#fetched;
    if (!buffers.has(second)) this.#load(context, second, buffers);
    return buffers.get(second) ?? null;
  }

  /**
   * @param {AudioContext} context
   * @param {number} second
   * @param {Map<number, AudioBuffer | null>} buffers
   */
  async #load(context, second, buffers) {
    buffers.set(second, null);
    const bytes = await this.backend.sound(second).catch(() => new ArrayBuffer(0));
    if (bytes.byteLength === 0) {
      // It may not be mixed yet.
      await sleep(100);
      buffers.delete(second);
      return;
    }
    const samples = new Int16Array(bytes);
    const buffer = context.createBuffer(2, samples.length / 2, SAMPLE_RATE);
    for (const side of [0, 1]) {
      const channel = buffer.getChannelData(side);
      for (let index = 0; index < channel.length; index++) channel[index] = samples[2 * index + side] / 32768;
    }
    buffers.set(second, buffer);
  }
}

/** @param {AudioContext} context */
const heardTime = context => context.currentTime - (context.outputLatency || 0);

/**
 * The piece of the sound that holds `time`, and the one after it, which may be the first of the next lap.
 * @param {number} time
 * @param {number} duration Of the clip.
 * @returns {{ second: number, start: number }[]}
 */
function piecesAt(time, duration) {
  const lap = Math.floor(time / duration + 1e-9);
  const second = Math.max(0, Math.floor(time - lap * duration));
  const [nextLap, nextSecond] = second + 1 < duration ? [lap, second + 1] : [lap + 1, 0];
  return [
    { second, start: lap * duration + second },
    { second: nextSecond, start: nextLap * duration + nextSecond },
  ];
}

/**
 * @param {AudioContext} context
 * @param {Playing} playing
 * @param {number} start
 * @param {AudioBuffer | null} buffer
 */
function schedule(context, playing, start, buffer) {
  if (!buffer || playing.origin === null || playing.sources.has(start)) return;
  const source = new AudioBufferSourceNode(context, { buffer });
  source.connect(context.destination);
  // On a whole sample, so that one second joins the next without a click.
  const due = Math.round((playing.origin + start) * SAMPLE_RATE) / SAMPLE_RATE;
  const late = Math.max(0, context.currentTime - due);
  source.start(due + late, late);
  playing.sources.set(start, source);
  for (const earlier of playing.sources.keys()) if (earlier < start - 3) playing.sources.delete(earlier);
}
