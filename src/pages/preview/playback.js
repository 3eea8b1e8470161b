// Where in the clip the page is. It keeps real time, whatever the picture manages.

/** After waiting for the simulation, it goes on once this many seconds are ready. */
const MARGIN = 0.5;

/** @type {{ position?: number, isPlaying?: boolean, place?: number | "end" }} */
const saved = JSON.parse(sessionStorage.getItem("playback") ?? "{}");

export const playback = {
  /** In frames; fractional while playing. */
  position: saved.position ?? 0,
  isPlaying: saved.isPlaying ?? true,
  /** Where it was paused. It returns there once the clip is long enough again. */
  place: saved.place ?? 0,
  /** How often the clip has started again. */
  laps: 0,
  /** It has caught up with the simulation. */
  isWaiting: false,
};

addEventListener("pagehide", () => sessionStorage.setItem("playback", JSON.stringify(playback)));

/**
 * @param {number} frame
 * @param {number} last The clip's last frame.
 */
export function pauseAt(frame, last) {
  playback.isPlaying = false;
  playback.position = Math.max(0, Math.min(last, Math.floor(frame)));
  playback.place = last > 0 && playback.position === last ? "end" : playback.position;
}

/**
 * @param {import("./server.js").Scene} scene
 * @param {number} seconds Since the last call.
 */
export function advance(scene, seconds) {
  playback.isWaiting = playback.isPlaying && (playback.isWaiting || scene.frames === null);
  if (scene.frames === null) return;
  if (!playback.isPlaying) playback.position = playback.place === "end" ? Infinity : playback.place;
  if (playback.position >= scene.frames) playback.position = scene.frames - 1;
  const isPastFailure = playback.position + (playback.isPlaying ? seconds * scene.fps : 0) >= scene.ready;
  if (scene.failure && isPastFailure) {
    playback.position = Math.max(0, scene.ready - 1);
    if (playback.isPlaying) pauseAt(playback.position, scene.frames - 1);
  }
  if (!playback.isPlaying) return;

  const next = (playback.position + seconds * scene.fps) % scene.frames;
  const needed = next + (playback.isWaiting ? MARGIN * scene.fps : 0);
  playback.isWaiting = scene.ready < scene.frames && needed >= scene.ready;
  if (playback.isWaiting) return;
  playback.laps += Math.floor((playback.position + seconds * scene.fps) / scene.frames);
  playback.position = next;
}
