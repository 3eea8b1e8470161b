// Joins the parts of the player, and takes the keys and the buttons that move through the clip. Its markup is player.html.
import { Inspector } from "./inspector.js";
import { Parts } from "./parts.js";
import { Picture, isSame } from "./picture.js";
import { Playback } from "./playback.js";
import { Sound } from "./sound.js";
import { Timeline } from "./timeline.js";
import { Trial } from "./trial.js";

/** @import { Backend, Scene, State } from "./backend.js" */

/**
 * @typedef {{ position?: number, isPlaying?: boolean, place?: number | "end", isMuted?: boolean }} Saved
 *
 * @typedef {object} Options
 * @property {Document | ShadowRoot} keys Where it takes keys from.
 * @property {Saved} saved How it starts.
 * @property {boolean} [isForViewer] It has no seed, command, inspector or warnings, and only the vars of `[controls]`.
 * @property {boolean} [mayGrow] The picture fills its room, even if the scene is smaller.
 * @property {boolean} [hidesLoadProblems] An editor shows them.
 */

/** A shorter wait is not worth a sign, ms. */
const NOTICEABLE = 200;
/** The panel and the timeline are brought up to date this often, ms. */
const REFRESH = 50;

export class Player {
  #lastTick = performance.now();
  #lastRefresh = -Infinity;
  /** When it last had nothing to wait for. */
  #lastIdle = performance.now();
  #nextTick = 0;

  /**
   * @param {Document | ShadowRoot} root
   * @param {Backend} backend
   * @param {Options} options
   */
  constructor(root, backend, options) {
    const parts = (this.parts = new Parts(root));
    const { isForViewer = false, saved } = options;
    this.backend = backend;
    this.options = options;
    this.scrub = parts.typed("scrub", HTMLInputElement);
    this.playback = new Playback(saved);
    this.picture = new Picture(parts, backend);
    this.sound = new Sound(parts, backend, saved.isMuted ?? false);
    this.timeline = new Timeline(parts, backend);
    this.trial = new Trial(parts, backend, isForViewer);
    this.inspector = isForViewer ? null : new Inspector(parts, backend, this.picture);

    parts.get("player").classList.toggle("for-viewer", isForViewer);
    parts.get("panel").hidden = isForViewer;
    parts.get("play").addEventListener("click", () => this.#togglePlaying());
    parts.get("back").addEventListener("click", () => this.#step(-1));
    parts.get("next").addEventListener("click", () => this.#step(1));
    parts.get("mute").addEventListener("click", () => this.sound.toggleMute());
    parts.get("resume").addEventListener("click", () => backend.stop?.resume?.());
    this.scrub.addEventListener("input", () => this.#seek(this.scrub.valueAsNumber));
    options.keys.addEventListener("keydown", event => event instanceof KeyboardEvent && this.#takeKey(event));
  }

  start() {
    this.stop();
    this.#lastTick = performance.now();
    this.#nextTick = requestAnimationFrame(time => this.#tick(time));
  }

  stop() {
    cancelAnimationFrame(this.#nextTick);
    this.sound.stop();
  }

  /** @returns {Saved} */
  save() {
    const { position, isPlaying, place } = this.playback;
    return { position, isPlaying, place, isMuted: this.sound.isMuted };
  }

  /** For another scene. */
  rewind() {
    this.playback = new Playback({ isPlaying: this.options.saved.isPlaying });
    this.picture.clear();
  }

  /** @param {number} frame */
  #seek(frame) {
    this.playback.pauseAt(frame, Number(this.scrub.max));
  }

  #togglePlaying() {
    const { playback } = this;
    if (!playback.isPlaying) playback.isPlaying = true;
    else this.#seek(playback.isWaiting ? playback.position : (this.picture.shown?.frame ?? playback.position));
  }

  /** @param {number} frames */
  #step(frames) {
    if (this.playback.isPlaying) this.#togglePlaying();
    this.#seek(this.playback.position + frames);
  }

  /** @param {State} state */
  #refresh(state) {
    const { parts } = this;
    parts.showText("name", state.name);
    parts.showText("solver", state.scene && `· ${state.scene.solver ? `${state.scene.solver} solver` : "film"}`);
    parts.showText("warnings", this.options.hidesLoadProblems ? state.scene?.runWarnings : state.scene?.warnings);
    if (state.scene?.frames) {
      this.scrub.max = String(state.scene.frames - 1);
      parts.showText("last", this.scrub.max);
    }
    this.trial.update(state);
    this.timeline.update(state);
  }

  /**
   * Asks for the picture, and returns what the player is waiting for, if anything.
   * @param {State} state
   * @param {Scene} scene
   */
  #showFrame(state, scene) {
    const { parts, picture, playback } = this;
    const { isRunning, position } = playback;
    // While it runs, the frame that will be due when the picture comes.
    const ahead = Math.min(position + Math.floor(picture.latency * scene.fps), scene.ready - 1);
    const frame = Math.floor(isRunning ? Math.max(position, ahead) : position);
    const wanted = { version: state.version, frame, scale: picture.fit(scene, this.options.mayGrow ?? false) };
    if (scene.frames !== null) picture.want(wanted, !isRunning);
    this.inspector?.update(scene, isRunning);
    this.scrub.value = String(Math.floor(position));
    if (picture.shown) {
      parts.showText("frame", picture.shown.frame);
      parts.showText("scale", picture.shown.scale === 1 ? "" : `· scale ${picture.shown.scale}`);
      parts.showText("time", (picture.shown.frame / scene.fps).toFixed(2));
    }

    if (scene.failure || picture.failure) return null;
    if (scene.frames === null || frame >= scene.ready || playback.isWaiting) {
      const simulated = Math.max(scene.ready, scene.recorded);
      return simulated > 0 ? `Simulating… ${(simulated / scene.fps).toFixed(1)} s` : "Simulating…";
    }
    return isRunning || isSame(wanted, picture.shown) ? null : "Drawing…";
  }

  /** @param {number} now The time of this frame of the screen, which is more even than the clock's. */
  #tick(now) {
    this.#nextTick = requestAnimationFrame(time => this.#tick(time));
    // A tab that was hidden goes on from where it was.
    const seconds = Math.max(0, Math.min(now - this.#lastTick, 1000)) / 1000;
    this.#lastTick = now;
    const { parts, playback, sound } = this;
    const { state, stop } = this.backend;
    if (state && now - this.#lastRefresh > REFRESH) {
      this.#lastRefresh = now;
      this.#refresh(state);
    }
    let awaited = null;
    if (state?.scene && !stop) {
      const { frames, fps } = state.scene;
      playback.advance(state.scene, playback.isRunning && !sound.hasBegun(state) ? 0 : seconds);
      const time = (playback.laps * (frames ?? 0) + playback.position) / fps;
      sound.follow(state, playback.isRunning ? time : null);
      awaited = this.#showFrame(state, state.scene);
    } else if (state) {
      sound.follow(state, null);
    }
    if ((!state || state.isLoading) && !stop) awaited = "Loading…";
    if (!awaited) this.#lastIdle = now;
    parts.showText("busy", now - this.#lastIdle > NOTICEABLE ? awaited : null);
    const loadError = this.options.hidesLoadProblems && state?.scene ? null : state?.error;
    parts.showText("error", stop?.message ?? loadError ?? state?.scene?.failure ?? this.picture.failure?.message);
    parts.get("resume").hidden = !stop?.resume;
    parts.get("stage").hidden = !state?.scene;
    parts.get("transport").inert = !state?.scene;
    parts.get("panel").inert = stop !== null && !stop.resume;
    parts.showText("play", playback.isPlaying ? "Pause" : "Play");
  }

  /** @param {KeyboardEvent} event */
  #takeKey(event) {
    const action = this.#actionOf(event);
    if (!action) return;
    event.preventDefault();
    if (!event.repeat || event.key !== " ") action();
  }

  /**
   * Keys that the focused control needs are left to it. Of the fields, only a formula needs Space.
   * @param {KeyboardEvent} event
   */
  #actionOf(event) {
    /** @param {string} selector */
    const isIn = selector => event.target instanceof Element && event.target.matches(selector);
    if (event.ctrlKey || event.metaKey || event.altKey) return undefined;
    if (!isIn("body, #player, #player *") || isIn("textarea, select, pre")) return undefined;
    if (event.key === " ") return isIn("button, [type=checkbox]") ? undefined : () => this.#togglePlaying();
    if (isIn("#seed, [type=number], #vars [type=range]")) return undefined;
    const stride = event.shiftKey ? 10 : 1;
    /** @type {Record<string, () => void>} */
    const actions = {
      ArrowLeft: () => this.#step(-stride),
      ArrowRight: () => this.#step(stride),
      Home: () => this.#seek(0),
      End: () => this.#seek(Infinity),
      m: () => this.sound.toggleMute(),
      M: () => this.sound.toggleMute(),
    };
    return actions[event.key];
  }
}
