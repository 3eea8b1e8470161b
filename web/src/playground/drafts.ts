// The visitor's own scenes, kept in the browser.
import { createStore, delMany, get, getMany, keys, setMany } from "idb-keyval";

import type { Bytes, Project } from "../project.ts";

/** Each file has a record of its own, so that a keystroke does not write a song again. */
export interface Summary extends Omit<Project, "files"> {
  id: string;
  paths: string[];
  /** When it was last saved, in ms. */
  saved: number;
}

const store = createStore("carom", "drafts");
const fileKey = (id: string, path: string): string[] => [id, path];

/** The latest first. */
export async function listDrafts(): Promise<Summary[]> {
  const ids = (await keys(store)).filter(key => typeof key === "string");
  const summaries = await getMany<Summary>(ids, store);
  return summaries.filter(summary => summary !== undefined).sort((one, other) => other.saved - one.saved);
}

export async function removeDraft({ id, paths }: Summary): Promise<void> {
  await delMany([id, ...paths.map(path => fileKey(id, path))], store);
}

export class Draft {
  /** Null until it is first saved. */
  id: string | null = null;
  /** What the store has. */
  #stored: { files: Project["files"]; saved: number } | null = null;
  #latest: Project | null = null;
  #queue: Promise<unknown> = Promise.resolve();

  static async open(id: string): Promise<{ draft: Draft; project: Project } | null> {
    const summary = await get<Summary>(id, store);
    if (!summary) return null;
    const { entry, seed, vars, overrides, paths, saved } = summary;
    const contents = await getMany<Bytes>(paths.map(path => fileKey(id, path)), store);
    const files = new Map(paths.map((path, index) => [path, contents[index] ?? new Uint8Array()]));
    const draft = new Draft();
    draft.id = id;
    draft.#stored = { files, saved };
    return { draft, project: { entry, files, seed, vars, overrides } };
  }

  /** Of the versions that come while one is written, only the last is. */
  save(project: Project): Promise<void> {
    this.#latest = project;
    const saving = this.#queue.then(() => (project === this.#latest ? this.#write(project) : undefined));
    this.#queue = saving.catch(() => {});
    return saving;
  }

  async #write({ files, ...rest }: Project): Promise<void> {
    // If another tab has changed or removed it meanwhile, this one goes on in a copy, and neither loses its work.
    const latest = this.id === null ? undefined : await get<Summary>(this.id, store);
    const stored = latest && latest.saved === this.#stored?.saved ? this.#stored : null;
    const id = (stored && this.id) ?? crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
    const summary: Summary = { ...rest, id, paths: [...files.keys()], saved: Math.max(Date.now(), (latest?.saved ?? 0) + 1) };
    const changed = [...files].filter(([path, bytes]) => stored?.files.get(path) !== bytes);
    await setMany([[id, summary], ...changed.map(([path, bytes]): [IDBValidKey, unknown] => [fileKey(id, path), bytes])], store);
    this.id = id;
    this.#stored = { files, saved: summary.saved };
    const removed = [...(stored?.files.keys() ?? [])].filter(path => !files.has(path));
    await delMany(removed.map(path => fileKey(id, path)), store);
  }
}
