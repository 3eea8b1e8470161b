// Runs the engine, off the page's thread. Each call but those of an export returns soon, unless the scene runs away.
import { type Export, Workspace, initSync } from "../../generated/engine.js";
import type { Bin, Body, Corners, Pick, Scene, Var } from "../../../src/pages/player/backend.js";
import type { Bytes } from "../project.ts";

export interface Problem {
  isError: boolean;
  message: string;
  hint: string;
  /** The line counts from 1, and the columns from 0. */
  place: { file: string; line: number; from: number; to: number } | null;
}

export interface Loaded {
  error: string | null;
  problems: Problem[];
  /** Null if the scene is not TOML. */
  vars: Var[] | null;
  /** The files that the scene names, whether or not it has them. */
  named: string[];
  command: string;
}

export type Answer = { id: number; value: unknown } | { id: number; error: string; isFatal: boolean } | { frames: number };

/** A picture is worked on for so long before other calls have their turn, ms. */
const PICTURE_SLICE = 30;

let workspace: Workspace;
let clip: Export;

const calls = {
  start(module: WebAssembly.Module): void {
    initSync({ module });
    workspace = new Workspace();
  },

  /** A file without bytes is removed. */
  load(changes: [string, Bytes | undefined][], request: string): { loaded: Loaded; scene: Scene | null } {
    for (const [path, bytes] of changes) workspace.setFile(path, bytes);
    return { loaded: JSON.parse(workspace.load(request)), scene: JSON.parse(workspace.facts()) };
  },

  work(milliseconds: number): { hasMore: boolean; scene: Scene | null } {
    return { hasMore: workspace.work(milliseconds), scene: JSON.parse(workspace.facts()) };
  },

  /** "later" if asking again will carry on toward it, and null if it will not. */
  picture(frame: number, scale: number, isQuick: boolean): { image: ImageData; isExact: boolean; corners: Corners } | "later" | null {
    if (!workspace.isReady(frame)) return workspace.work(PICTURE_SLICE / 6) ? "later" : null;
    const picture = workspace.picture(frame, scale, isQuick, PICTURE_SLICE);
    if (!picture) return "later";
    const { rgba, width, isExact } = picture;
    const [left, top, right, bottom] = picture.corners;
    picture.free();
    const corners: Corners = [
      [left, top],
      [right, bottom],
    ];
    return { image: new ImageData(rgba as ImageDataArray, width), isExact, corners };
  },

  body(frame: number, pick: Pick): Body | null {
    const body = "id" in pick ? workspace.body(frame, pick.id, 0, 0, 0) : workspace.body(frame, null, pick.x, pick.y, pick.reach);
    if (body === undefined) throw new Error("the frame is not ready");
    return JSON.parse(body);
  },

  timeline: (): { bins: Bin[] } | null => JSON.parse(workspace.timeline()),
  sound: (second: number): ArrayBuffer => (workspace.sound(second) ?? new Uint8Array()).buffer as ArrayBuffer,

  beginExport(scale: number): { frames: number; width: number; height: number } {
    clip = workspace.export(scale);
    return { frames: clip.frames, width: clip.width, height: clip.height };
  },
  exportPng: (frame: number): Bytes => clip.png(frame) as Bytes,
  exportGif: (): Bytes => clip.gif((frames: number) => postMessage({ frames } satisfies Answer)) as Bytes,
  exportPlanes: (frame: number): Bytes => clip.planes(frame) as Bytes,
  exportSound: (): Int16Array => clip.sound(),
};

export type Calls = typeof calls;

/** The pixels of a picture move to the page without a copy. */
function transferable(value: unknown): ArrayBufferLike[] {
  const bytes = value instanceof Object && "image" in value && value.image instanceof ImageData ? value.image.data : value;
  return ArrayBuffer.isView(bytes) ? [bytes.buffer] : [];
}

onmessage = ({ data: { id, name, inputs } }: MessageEvent<{ id: number; name: keyof Calls; inputs: unknown[] }>) => {
  try {
    const value = Reflect.apply(calls[name], calls, inputs);
    postMessage({ id, value } satisfies Answer, { transfer: transferable(value) });
  } catch (error) {
    // The engine's own errors are plain ones. After any other, such as a lack of memory, its state is unknown.
    const isOwn = error instanceof Error && error.name === "Error";
    postMessage({ id, error: isOwn ? error.message : String(error), isFatal: !isOwn } satisfies Answer);
  }
};
