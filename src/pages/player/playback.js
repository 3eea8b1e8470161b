// Where in the clip the player is. It keeps real time, whatever the picture manages.

/** @import { Scene } from "./backend.js" */

/** After waiting for the simulation, it goes on once this many seconds are ready. */
const MARGIN = 0.5;

export class Playback {
  /** How often the clip has started again. */
  laps = 0;
  /** It has caught up with the simulation. */
  isWaiting = false;

  /** @param {{ position?: number, isPlaying?: boolean, place?: number | "end" }} saved */
  constructor({ position = 0, isPlaying = true, place = 0 }) {
    /** In frames; fractional while playing. */
    this.position = position;
    this.isPlaying = isPlaying;
    /** Where it was paused. It returns there once the clip is long enough again. */
    this.place = place;
  }

  get isRunning() {
    return this.isPlaying && !this.isWaiting;
  }

  /**
   * @param {number} frame
   * @param {number} last The clip's last frame.
   */
  pauseAt(frame, last) {
    this.isPlaying = false;
    this.position = Math.max(0, Math.min(last, Math.floor(frame)));
    this.place = last > 0 && this.position === last ? "end" : this.position;
  }

  /**
   * @param {Scene} scene
   * @param {number} seconds Since the last call.
   */
  advance(scene, seconds) {
    this.isWaiting = this.isPlaying && (this.isWaiting || scene.frames === null);
    if (scene.frames === null) return;
    if (!this.isPlaying) this.position = this.place === "end" ? Infinity : this.place;
    if (this.position >= scene.frames) this.position = scene.frames - 1;
    const isPastFailure = this.position + (this.isPlaying ? seconds * scene.fps : 0) >= scene.ready;
    if (scene.failure && isPastFailure) {
      this.position = Math.max(0, scene.ready - 1);
      if (this.isPlaying) this.pauseAt(this.position, scene.frames - 1);
    }
    if (!this.isPlaying) return;

    const next = (this.position + seconds * scene.fps) % scene.frames;
    const needed = next + (this.isWaiting ? MARGIN * scene.fps : 0);
    this.isWaiting = scene.ready < scene.frames && needed >= scene.ready;
    if (this.isWaiting) return;
    this.laps += Math.floor((this.position + seconds * scene.fps) / scene.frames);
    this.position = next;
  }
}
