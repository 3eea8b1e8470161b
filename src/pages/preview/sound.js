// Plays the clip's sound, a second at a time, in step with the playback.
import { part, sleep } from "./parts.js";

const SAMPLE_RATE = 48000;
/** Once it is this far out of step, it starts again at the right place, s. */
const MOST_DRIFT = 0.05;

/** @type {AudioContext | null} */
let context = null;
let isMuted = sessionStorage.getItem("muted") === "true";
/**
 * @typedef {object} Playing
 * @property {string} version Of the scene.
 * @property {number} origin The context's time at which the clip began.
 * @property {Map<number, AudioBufferSourceNode | null>} sources By second; null while it is fetched.
 */
/** @type {Playing | null} */
let current = null;

function stop() {
  for (const source of current?.sources.values() ?? []) source?.stop();
  current = null;
}

/** A browser keeps a page silent until it is first clicked or typed in. */
const isBlocked = () => context?.state === "suspended";

export function toggleMute() {
  isMuted = !isMuted && !isBlocked();
  sessionStorage.setItem("muted", String(isMuted));
}

/**
 * @param {import("./server.js").State} state
 * @param {number | null} time Of the clip, in seconds; null if it is not running.
 */
export function follow(state, time) {
  const hasSound = state.scene?.hasSound ?? false;
  if (hasSound) context ??= new AudioContext({ sampleRate: SAMPLE_RATE });
  const label = isMuted || isBlocked() ? "Unmute" : "Mute";
  if (part("mute").textContent !== label) part("mute").textContent = label;
  part("mute").hidden = !hasSound;
  if (!context || !hasSound || time === null || isMuted || isBlocked()) return stop();

  const origin = context.currentTime - (context.outputLatency || 0) - time;
  if (current?.version !== state.version || Math.abs(origin - current.origin) > MOST_DRIFT) {
    stop();
    current = { version: state.version, origin, sources: new Map() };
  }
  const second = Math.floor(time);
  current.sources.delete(second - 2);
  for (const wanted of [second, second + 1]) {
    if (!current.sources.has(wanted)) schedule(context, current, wanted);
  }
}

/**
 * @param {AudioContext} context
 * @param {Playing} playing
 * @param {number} second
 */
async function schedule(context, playing, second) {
  playing.sources.set(second, null);
  const bytes = await fetch(`sound/${second}`)
    .then(response => response.arrayBuffer())
    .catch(() => new ArrayBuffer(0));
  if (playing !== current) return;
  if (bytes.byteLength === 0) {
    // It may not be mixed yet.
    await sleep(200);
    playing.sources.delete(second);
    return;
  }

  const samples = new Int16Array(bytes);
  const buffer = context.createBuffer(2, samples.length / 2, SAMPLE_RATE);
  for (const side of [0, 1]) {
    const channel = buffer.getChannelData(side);
    for (let index = 0; index < channel.length; index++) channel[index] = samples[2 * index + side] / 32768;
  }
  const source = new AudioBufferSourceNode(context, { buffer });
  source.connect(context.destination);
  // On a whole sample, so that one second joins the next without a click.
  const due = Math.round(playing.origin * SAMPLE_RATE) / SAMPLE_RATE + second;
  const late = Math.max(0, context.currentTime - due);
  source.start(due + late, late);
  playing.sources.set(second, source);
}

for (const gesture of ["click", "keydown"]) addEventListener(gesture, () => context?.resume());
addEventListener("visibilitychange", stop);
