// The examples that the site was built with.
import { type Bytes, type Project, fileName, newProject } from "../project.ts";
import { download } from "./page.ts";

export interface Example {
  name: string;
  summary: string;
  /** Besides its own, by their paths in `scenes/`. */
  files: string[];
}

export interface Group {
  heading: string;
  examples: Example[];
}

export const FIRST_EXAMPLE = "ring-escape";

export async function exampleGroups(): Promise<Group[]> {
  return (await download("examples.json")).json();
}

export async function openExample(name: string): Promise<Project> {
  const example = (await exampleGroups()).flatMap(group => group.examples).find(example => example.name === name);
  if (!example) throw new Error(`there is no example named ${name}`);
  const bytesOf = async (path: string): Promise<Bytes> => new Uint8Array(await (await download(`scenes/${path}`)).arrayBuffer());
  const entry = `${fileName(name)}.toml`;
  const contents = await Promise.all([`${name}.toml`, ...example.files].map(bytesOf));
  return newProject(entry, [entry, ...example.files].map((path, index) => [path, contents[index]]));
}

export async function openStarter(): Promise<Project> {
  return newProject("scene.toml", [["scene.toml", new Uint8Array(await (await download("starter.toml")).arrayBuffer())]]);
}
