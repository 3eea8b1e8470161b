// Takes the files and folders that are dropped on the page, or chosen with its button.
import type { Bytes } from "../project.ts";
import { announce, formatSize, parts } from "./page.ts";

export type Arrivals = [path: string, bytes: Bytes][];

const MOST_BYTES = 200e6;
const MOST_FILES = 1000;

async function filesBelow(entry: FileSystemEntry, found: [string, File][]): Promise<void> {
  if (entry.name.startsWith(".") || found.length > MOST_FILES) return;
  if (entry.isFile) {
    found.push([entry.fullPath.slice(1), await new Promise((done, fail) => (entry as FileSystemFileEntry).file(done, fail))]);
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  // It gives a folder's entries in batches, and then an empty one.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((done, fail) => reader.readEntries(done, fail));
    if (batch.length === 0) return;
    for (const inner of batch) await filesBelow(inner, found);
  }
}

async function dropped(transfer: DataTransfer): Promise<[string, File][]> {
  // A drop's items can be read only before anything is awaited.
  const items = [...transfer.items].map(item => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  const found: [string, File][] = [];
  for (const { entry, file } of items) {
    if (entry?.isDirectory) await filesBelow(entry, found);
    else if (file) found.push([file.name, file]);
  }
  return found;
}

async function read(files: [string, File][]): Promise<Arrivals> {
  const size = files.reduce((sum, [, file]) => sum + file.size, 0);
  if (files.length > MOST_FILES) throw new Error(`there are more than ${MOST_FILES}`);
  if (size > MOST_BYTES) throw new Error(`they have ${formatSize(size)}, and the limit is ${formatSize(MOST_BYTES)}`);
  return Promise.all(files.map(async ([path, file]): Promise<Arrivals[0]> => [path, new Uint8Array(await file.arrayBuffer())]));
}

export function takeFiles(onFiles: (arrivals: Arrivals) => void): void {
  const take = (files: Promise<[string, File][]>): void => {
    files.then(read).then(onFiles, error => announce(`Cannot take those files: ${error.message}.`));
  };
  const chooser = parts.typed("chooser", HTMLInputElement);
  parts.get("add-files").addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => {
    take(Promise.resolve([...(chooser.files ?? [])].map(file => [file.name, file])));
    chooser.value = "";
  });

  // It listens on the way down, or the editor would paste the file as text.
  for (const kind of ["dragover", "dragleave", "drop"] as const) {
    const listener = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      parts.get("drop-sign").hidden = kind !== "dragover";
      if (kind === "drop") take(dropped(event.dataTransfer));
    };
    addEventListener(kind, listener, { capture: true });
  }
}
