// Makes each kind of file that a visitor can take away.
import { zipSync } from "fflate";

import type { Scene } from "../../../src/pages/player/backend.js";
import type { Engine } from "../engine/engine.ts";
import { type Bytes, type Project, titleOf, toJson } from "../project.ts";
import { download } from "./page.ts";

export type Format = "gif" | "mp4" | "webm" | "png" | "html" | "scene";

export interface Order {
  project: Project;
  scene: Scene;
  /** The one on show. */
  frame: number;
  scale: number;
}

export function sceneFile(project: Project): File {
  const { entry, files } = project;
  if (files.size === 1) return new File([...files.values()], entry);
  // A path that leads out of the scene's folder would lead out of the folder that the archive is unpacked in.
  const inside = [...files].filter(([path]) => !/^\/|^\w:|\\|(^|\/)\.\.(\/|$)/.test(path));
  return new File([zipSync(Object.fromEntries(inside)) as Bytes], `${titleOf(project)}.zip`);
}

export async function pageFile(project: Project): Promise<File> {
  const response = await download("page.html");
  // Without any `<`, nothing in a scene can end the element that holds it.
  const json = toJson(project).replaceAll("<", "\\u003c");
  const page = (await response.text()).replace("SCENE_JSON", () => json);
  return new File([page], `${titleOf(project)}.html`, { type: "text/html" });
}

/** `engine` is one for this alone, so that the player goes on meanwhile. */
export async function clipFile(format: Exclude<Format, "html" | "scene">, { project, scene, frame, scale }: Order, engine: Engine): Promise<File> {
  const { loaded } = await engine.load(project);
  if (loaded.error) throw new Error(loaded.error);
  const clip = { ...(await engine.call("beginExport", scale)), fps: scene.fps, hasSound: scene.hasSound };
  const name = `${titleOf(project)}.${format}`;
  if (format === "png") return new File([await engine.call("exportPng", frame)], name, { type: "image/png" });
  if (format === "gif") return new File([await engine.call("exportGif")], name, { type: "image/gif" });
  const video = await (await import("./video.ts")).encodeVideo(format, clip, engine);
  return new File([video], name, { type: video.type });
}
