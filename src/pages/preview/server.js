// The player's back end in the preview: the program's own server.
import { sleep } from "../player/parts.js";

/** @import { Backend, Change, Pick, State, Wanted } from "../player/backend.js" */

const STOPPED = { message: "The preview has stopped. Start it again with `carom preview`." };

/** @param {object} values */
const queryOf = values => new URLSearchParams(Object.entries(values));

/** @implements {Backend} */
export class Server {
  /** @type {Backend["state"]} */
  state = null;
  /** @type {Backend["stop"]} */
  stop = null;

  /**
   * Asks again and again. A request that waited for a change would hold one of the six connections that all tabs share.
   * @param {(state: State) => void} onState
   */
  async follow(onState) {
    for (;;) {
      /** @type {State | null} */
      const state = await fetch("state")
        .then(response => response.json())
        .catch(() => null);
      this.stop = state ? null : STOPPED;
      if (state) {
        this.state = state;
        onState(state);
      }
      await sleep(document.hidden || !state ? 500 : 60);
    }
  }

  /**
   * @param {Wanted} wanted
   * @param {boolean} isQuick
   * @param {AbortSignal} signal
   */
  async picture({ frame, scale }, isQuick, signal) {
    const response = await fetch(`frame/${frame}?scale=${scale}&quick=${isQuick}&impatient=true`, { signal });
    if (response.status === 500) return { failure: await response.text() };
    if (response.status !== 200) return null;
    return {
      image: await createImageBitmap(await response.blob(), { colorSpaceConversion: "none" }),
      isExact: response.headers.get("x-exact") === "true",
      corners: JSON.parse(response.headers.get("x-corners") ?? ""),
    };
  }

  async timeline() {
    return (await fetch("timeline")).json();
  }

  /** @param {number} second */
  async sound(second) {
    return (await fetch(`sound/${second}`)).arrayBuffer();
  }

  /**
   * @param {number} frame
   * @param {Pick} pick
   */
  async body(frame, pick) {
    return (await fetch(`body/${frame}?${queryOf(pick)}`)).json();
  }

  /** @param {Change} change */
  async tryValue(change) {
    const response = await fetch(`try?${queryOf(change)}`, { method: "POST" });
    return response.ok ? "" : response.text();
  }
}
