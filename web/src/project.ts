// A scene with its files, and the JSON in which a link or a page holds one. The program writes that JSON too.
import { strFromU8, strToU8 } from "fflate";

export type Bytes = Uint8Array<ArrayBuffer>;

/** It is never changed: an edit makes another, which shares the bytes of the files that stay. */
export interface Project {
  /** The scene's own file. */
  readonly entry: string;
  /** By their paths from the scene's folder. */
  readonly files: ReadonlyMap<string, Bytes>;
  /** What a viewer has put in place of the scene's own values. */
  readonly seed: string | null;
  readonly vars: Readonly<Record<string, string>>;
  /** What the command that wrote a page changed. Only the engine reads it. */
  readonly overrides?: unknown;
}

interface Bundle extends Partial<Pick<Project, "seed" | "vars" | "overrides">> {
  format: number;
  entry: string;
  files: Record<string, { text: string } | { base64: string }>;
}

const FORMAT = 1;

export function newProject(entry: string, files: Iterable<readonly [string, Bytes]>): Project {
  return { entry, files: new Map(files), seed: null, vars: {} };
}

export const fileName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
export const titleOf = (project: Pick<Project, "entry">): string => fileName(project.entry).replace(/\.toml$/i, "");

/** Only the scene and these of its files, so that one that it does not name is never passed on. */
export function withOnly(project: Project, paths: readonly string[]): Project {
  const files = [...project.files].filter(([path]) => path === project.entry || paths.includes(path));
  return { ...project, files: new Map(files) };
}

export const toBase64 = (bytes: Uint8Array): string => btoa(strFromU8(bytes, true));
export const fromBase64 = (text: string): Bytes => strToU8(atob(text), true) as Bytes;
export const fromText = (text: string): Bytes => new TextEncoder().encode(text);

/** Null if they are not UTF-8. */
export function toText(bytes: Bytes): string | null {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return null;
  }
}

export function toJson({ files, ...rest }: Project): string {
  const contents = [...files].map(([path, bytes]) => {
    const text = toText(bytes);
    return [path, text === null ? { base64: toBase64(bytes) } : { text }];
  });
  return JSON.stringify({ format: FORMAT, ...rest, files: Object.fromEntries(contents) } satisfies Bundle);
}

/** The JSON may be a stranger's: whatever it holds, this gives a project of the right types or throws. */
export function fromJson(json: string): Project {
  const { format, entry, files, seed, vars, overrides }: Bundle = JSON.parse(json);
  if (format !== FORMAT) throw new Error("it was made by a later version of carom");
  const contents = Object.entries(files).map(([path, content]): [string, Bytes] => [
    path,
    "text" in content ? fromText(content.text) : fromBase64(content.base64),
  ]);
  const project = newProject(String(entry), contents);
  if (!project.files.has(project.entry)) throw new Error("it holds no scene");
  const tried = Object.entries(vars ?? {}).map(([name, text]) => [name, String(text)]);
  return { ...project, seed: seed ? String(seed) : null, vars: Object.fromEntries(tried), overrides };
}
