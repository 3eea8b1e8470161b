// The playground's own elements, and its line of news.
import { Parts } from "../../../src/pages/player/parts.js";
import { type Project, titleOf } from "../project.ts";

export const parts = new Parts(document);

/** News stays for this long, ms. */
const READING_TIME = 7000;
let timer = 0;

export function announce(text: string): void {
  parts.showText("news", text);
  clearTimeout(timer);
  timer = window.setTimeout(() => parts.showText("news", ""), READING_TIME);
}

export function showTitle(project: Project): void {
  document.title = `${titleOf(project)} · carom`;
  parts.showText("title", titleOf(project));
}

/** One of the site's own files. */
export async function download(path: string): Promise<Response> {
  const response = await fetch(path);
  if (!response.ok) throw new Error(`${path} gives ${response.status}`);
  return response;
}

export function formatSize(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export function dialog(id: string): HTMLDialogElement {
  return parts.typed(id, HTMLDialogElement);
}

// A click beside a dialog closes it.
for (const one of document.querySelectorAll("dialog")) {
  one.addEventListener("pointerdown", event => event.target === one && one.close());
}
