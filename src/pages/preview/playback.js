// Where in the clip the page is. It keeps real time, whatever the picture manages.

/** After waiting for the simulation, it goes on once this many seconds are ready. */
const MARGIN = 0.5;

/** @type {{ position?: number, isPlaying?: boolean }} */
const saved = JSON.parse(sessionStorage.getItem("playback") ?? "{}");

export const playback = {
  /** In frames; fractional while playing. */
  position: saved.position ?? 0,
  isPlaying: saved.isPlaying ?? true,
  /** It has caught up with the simulation. */
  isWaiting: false,
};

addEventListener("pagehide", () => sessionStorage.setItem("playback", JSON.stringify(playback)));

/**
 * @param {import("./server.js").Scene} scene
 * @param {number} seconds Since the last call.
 */
export function advance(scene, seconds) {
  playback.isWaiting = playback.isPlaying && (playback.isWaiting || scene.frames === null);
  if (scene.frames === null) return;
  if (playback.position >= scene.frames) playback.position = scene.frames - 1;
  const isPastFailure = playback.position + (playback.isPlaying ? seconds * scene.fps : 0) >= scene.ready;
  if (scene.failure && isPastFailure) {
    playback.position = Math.max(0, scene.ready - 1);
    playback.isPlaying = false;
  }
  if (!playback.isPlaying) return;

  const next = (playback.position + seconds * scene.fps) % scene.frames;
  const needed = next + (playback.isWaiting ? MARGIN * scene.fps : 0);
  playback.isWaiting = scene.ready < scene.frames && needed >= scene.ready;
  if (!playback.isWaiting) playback.position = next;
}
