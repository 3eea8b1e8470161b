// Where files that a visitor brings belong: in the open scene, or in one of their own.
import { type Project, fileName, newProject, toText } from "../project.ts";
import type { Arrivals } from "./dropping.ts";

const isScene = (path: string): boolean => /\.toml$/i.test(path);
const depth = (path: string): number => path.split("/").length;

/** The file among those that a scene has `named` which one at `path` stands for: it may come without its folder, or in other capitals. */
function placeOf(path: string, named: readonly string[]): string {
  const alike = named.filter(other => fileName(other).toLowerCase() === fileName(path).toLowerCase());
  return alike.length === 1 ? alike[0] : path;
}

/** A scene of its own, if there is a TOML file among them that the open scene does not name. */
export function asProject(arrivals: Arrivals, openEntry: string | undefined, named: readonly string[]): Project | null {
  const scenes = arrivals.filter(([path]) => isScene(path));
  const isNamed = (path: string): boolean => named.includes(placeOf(path, named)) && path !== openEntry;
  // A style or a part is named by another of them.
  const isPart = (path: string): boolean => scenes.some(([other, bytes]) => other !== path && toText(bytes)?.includes(fileName(path)));
  const paths = scenes.map(([path]) => path).filter(path => !isNamed(path));
  const [entry] = paths.sort((one, other) => Number(isPart(one)) - Number(isPart(other)) || depth(one) - depth(other));
  if (entry === undefined) return null;
  const folder = entry.slice(0, -fileName(entry).length);
  const files = arrivals.map(([path, bytes]) => [path.startsWith(folder) ? path.slice(folder.length) : path, bytes] as const);
  return newProject(fileName(entry), files);
}

/** Each takes the place of a file that the scene names, if it has that file's name. */
export function placed(arrivals: Arrivals, named: readonly string[]): Arrivals {
  return arrivals.map(([path, bytes]) => [placeOf(path, named), bytes]);
}
