// Fetches a scene and the files that it names.
import type { WorkerBackend } from "../engine/backend.ts";
import { type Bytes, fileName, newProject } from "../project.ts";

/** A scene that names more is not fetched any further. */
const MOST_FILES = 200;

/**
 * The scene itself can ask only for files in its own folder or below. `listed` has those that the page's author adds,
 * between spaces or commas.
 */
export async function playFrom(source: URL, listed: string, backend: WorkerBackend): Promise<void> {
  const entry = decodeURIComponent(fileName(source.pathname));
  const asked = new Set([entry, ...listed.split(/[\s,]+/).filter(Boolean)]);
  const get = async (path: string): Promise<[string, Bytes]> => [path, await download(path === entry ? source : addressOf(path, source))];

  backend.onLoad = async ({ named }, project) => {
    const wanted = named.filter(path => !asked.has(path) && isBelow(path)).slice(0, Math.max(0, MOST_FILES - asked.size));
    if (wanted.length === 0 || !backend.state) return;
    wanted.forEach(path => asked.add(path));
    // That they are missing is no error yet.
    backend.state = { ...backend.state, error: null, isLoading: true };
    const found = (await Promise.allSettled(wanted.map(get))).flatMap(outcome => (outcome.status === "fulfilled" ? [outcome.value] : []));
    if (backend.project?.files === project.files) backend.update({ ...backend.project, files: new Map([...project.files, ...found]) });
  };
  backend.open(newProject(entry, await Promise.all([...asked].map(get))));
}

const isBelow = (path: string): boolean => path.split("/").every(step => step !== "" && step !== "..");

/** Each step is escaped, so that none can be read as a scheme, a host or a query. */
const addressOf = (path: string, source: URL): URL => new URL(path.split("/").map(encodeURIComponent).join("/"), source);

async function download(address: URL): Promise<Bytes> {
  const response = await fetch(address).catch(() => {
    const hint = address.protocol === "file:" ? "serve the page, or make one that holds the scene with `carom render a.toml -o a.html`" : "is it there, and may this page read it?";
    throw new Error(`${address} cannot be fetched: ${hint}`);
  });
  if (!response.ok) throw new Error(`${address} gives ${response.status} ${response.statusText}`);
  return new Uint8Array(await response.arrayBuffer());
}
