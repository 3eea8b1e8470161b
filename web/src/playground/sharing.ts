// The dialog that gives a link to the scene.
import { copy } from "../../../src/pages/player/parts.js";
import { MOST_CHARACTERS, pack } from "../link.ts";
import type { Project } from "../project.ts";
import { save } from "./exporting.ts";
import { pageFile } from "./formats.ts";
import { announce, dialog, formatSize, parts } from "./page.ts";

/** Deflate cannot make anything more than about a thousand times smaller, so these are not even tried. */
const HOPELESS_BYTES = 1000 * MOST_CHARACTERS;

let shared: Project | null = null;

export function showSharing(project: Project): void {
  shared = project;
  const size = [...project.files.values()].reduce((sum, bytes) => sum + bytes.length, 0);
  const packed = size < HOPELESS_BYTES ? pack(project) : null;
  const fits = packed !== null && packed.length <= MOST_CHARACTERS;
  parts.get("link-fits").hidden = !fits;
  const [largest, bytes] = [...project.files].reduce((one, other) => (other[1].length > one[1].length ? other : one));
  const excess = `This is too large for a link, which holds about 12 kB once it is compressed: ${largest} has ${formatSize(bytes.length)}. Send the page instead.`;
  parts.showText("link-too-long", fits ? "" : excess);
  parts.get("link-is-local").hidden = !["127.0.0.1", "localhost"].includes(location.hostname);
  const tried = [...(project.seed === null ? [] : [["seed", project.seed]]), ...Object.entries(project.vars)].map(pair => pair.join(" = "));
  parts.showText("shared-trial", tried.length > 0 ? `Viewers start with what you have tried: ${tried.join(", ")}.` : "");
  parts.showText("link", fits ? new URL(`#scene=${packed}`, location.href).href : "");
  parts.showText("embedding", `<script src="${new URL("carom.js", location.href)}" async></script>\n<carom-scene src="${encodeURIComponent(project.entry)}"></carom-scene>`);
  dialog("share").showModal();
}

parts.get("copy-link").addEventListener("click", () => copy(parts.get("link"), parts.get("copy-link")));
parts.get("save-page").addEventListener("click", () => {
  if (shared) pageFile(shared).then(save, error => announce(`Cannot make the page: ${error.message}`));
});
