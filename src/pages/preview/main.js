// Joins the parts of the preview, and takes the keys and the buttons that move through the clip.
import * as inspector from "./inspector.js";
import { part, showText, typedPart } from "./parts.js";
import { fit, isSame, picture, want } from "./picture.js";
import { advance, pauseAt, playback } from "./playback.js";
import { follow, server } from "./server.js";
import * as sound from "./sound.js";
import * as timeline from "./timeline.js";
import * as trial from "./trial.js";

/** @typedef {import("./server.js").State} State */
/** @typedef {import("./server.js").Scene} Scene */

/** A shorter wait is not worth a sign, ms. */
const NOTICEABLE = 200;
const STOPPED = "The preview has stopped. Start it again with `carom preview`.";

const scrub = typedPart("scrub", HTMLInputElement);
let lastTick = performance.now();
/** When the page last had nothing to wait for. */
let lastIdle = performance.now();

/** @param {number} frame */
function seek(frame) {
  pauseAt(frame, Number(scrub.max));
}

function togglePlaying() {
  if (!playback.isPlaying) playback.isPlaying = true;
  else seek(playback.isWaiting ? playback.position : (picture.shown?.frame ?? playback.position));
}

/** @param {number} frames */
function step(frames) {
  if (playback.isPlaying) togglePlaying();
  seek(playback.position + frames);
}

/** @param {State} state */
function takeState(state) {
  document.title = state.name;
  showText("name", state.name);
  showText("solver", state.scene?.solver ?? "film");
  showText("warnings", state.scene?.warnings);
  if (state.scene?.frames) {
    scrub.max = String(state.scene.frames - 1);
    showText("last", scrub.max);
  }
  trial.update(state);
  timeline.update(state);
}

/**
 * Asks for the picture, and returns what the page is waiting for, if anything.
 * @param {State} state
 * @param {Scene} scene
 */
function showFrame(state, scene) {
  const isRunning = playback.isPlaying && !playback.isWaiting;
  // While it runs, the frame that will be due when the picture comes.
  const ahead = Math.min(playback.position + picture.latency * scene.fps, scene.ready - 1);
  const frame = Math.floor(isRunning ? Math.max(playback.position, ahead) : playback.position);
  const wanted = { version: state.version, frame, scale: fit(scene) };
  if (scene.frames !== null) want(wanted, !isRunning);
  inspector.update(scene, isRunning);
  scrub.value = String(Math.floor(playback.position));
  if (picture.shown) {
    showText("frame", picture.shown.frame);
    showText("scale", picture.shown.scale < 1 ? `· scale ${picture.shown.scale}` : "");
    showText("time", (picture.shown.frame / scene.fps).toFixed(2));
  }

  if (scene.failure || picture.failure) return null;
  if (scene.frames === null || frame >= scene.ready || playback.isWaiting) {
    const simulated = Math.max(scene.ready, scene.recorded);
    return simulated > 0 ? `Simulating… ${(simulated / scene.fps).toFixed(1)} s` : "Simulating…";
  }
  return isRunning || isSame(wanted, picture.shown) ? null : "Drawing…";
}

function tick() {
  requestAnimationFrame(tick);
  const now = performance.now();
  // A tab that was hidden goes on from where it was.
  const seconds = Math.min(now - lastTick, 1000) / 1000;
  lastTick = now;
  const state = server.state;
  let awaited = null;
  if (state && server.hasStopped) {
    sound.follow(state, null);
  } else if (state?.scene) {
    const { frames, fps } = state.scene;
    const isRunning = playback.isPlaying && !playback.isWaiting;
    advance(state.scene, isRunning && !sound.hasBegun(state) ? 0 : seconds);
    const time = (playback.laps * (frames ?? 0) + playback.position) / fps;
    sound.follow(state, playback.isPlaying && !playback.isWaiting ? time : null);
    awaited = showFrame(state, state.scene);
  }
  if (state?.isLoading && !server.hasStopped) awaited = "Loading…";
  if (!awaited) lastIdle = now;
  showText("busy", now - lastIdle > NOTICEABLE ? awaited : null);
  showText("error", server.hasStopped ? STOPPED : (state?.error ?? state?.scene?.failure ?? picture.failure?.message));
  part("panel").inert = server.hasStopped;
  showText("play", playback.isPlaying ? "Pause" : "Play");
}

/**
 * Keys that the focused control needs are left to it. Of the fields, only a formula needs Space.
 * @param {KeyboardEvent} event
 */
function actionOf(event) {
  /** @param {string} selector */
  const isIn = selector => event.target instanceof Element && event.target.matches(selector);
  if (event.ctrlKey || event.metaKey || event.altKey || isIn("textarea, select, pre")) return undefined;
  if (event.key === " ") return isIn("button, [type=checkbox]") ? undefined : togglePlaying;
  if (isIn("#seed, [type=number], #vars [type=range]")) return undefined;
  const stride = event.shiftKey ? 10 : 1;
  /** @type {Record<string, () => void>} */
  const actions = {
    ArrowLeft: () => step(-stride),
    ArrowRight: () => step(stride),
    Home: () => seek(0),
    End: () => seek(Infinity),
    m: sound.toggleMute,
    M: sound.toggleMute,
  };
  return actions[event.key];
}

part("play").addEventListener("click", togglePlaying);
part("back").addEventListener("click", () => step(-1));
part("next").addEventListener("click", () => step(1));
part("mute").addEventListener("click", sound.toggleMute);
scrub.addEventListener("input", () => seek(scrub.valueAsNumber));
document.addEventListener("keydown", event => {
  const action = actionOf(event);
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || event.key !== " ") action();
});

follow(takeState);
tick();
