// Opens what the address's fragment names. The player starts at once, and the editor's code follows.
import { Player } from "../../../src/pages/player/player.js";
import { WorkerBackend } from "../engine/backend.ts";
import { compileEngine } from "../engine/unpacking.ts";
import { unpack } from "../link.ts";
import type { Project } from "../project.ts";
import { Draft, listDrafts } from "./drafts.ts";
import { FIRST_EXAMPLE, openExample, openStarter } from "./examples.ts";
import { download, parts, showTitle } from "./page.ts";

const isSharedLink = (): boolean => location.hash.startsWith("#scene=");
const isForViewer = isSharedLink();
document.body.classList.toggle("for-viewer", isForViewer);

const module = download(ENGINE).then(({ body }) => compileEngine(body ?? new ReadableStream()));
const backend = new WorkerBackend(module, isForViewer);
const player = new Player(document, backend, {
  keys: document,
  // A keystroke in the editor would let the sound begin, unasked.
  saved: { isPlaying: !matchMedia("(prefers-reduced-motion)").matches, isMuted: !isForViewer },
  isForViewer,
  mayGrow: true,
  hidesLoadProblems: !isForViewer,
});
const workbench = isForViewer ? null : import("./workbench.ts").then(({ Workbench }) => new Workbench(backend, player, module));

async function sceneAt(fragment: string): Promise<{ project: Project; draft?: Draft }> {
  const [kind, value = ""] = fragment.slice(1).split("=");
  if (kind === "scene" || kind === "edit") {
    try {
      return { project: unpack(value) };
    } catch (error) {
      throw new Error("This link does not open. It was cut short on its way, or is from a later version of carom.", { cause: error });
    }
  }
  if (kind === "example") return { project: await openExample(value) };
  if (kind === "new") return { project: await openStarter() };
  const id = kind === "draft" ? value : (await listDrafts().catch(() => [])).at(0)?.id;
  const own = id === undefined ? null : await Draft.open(id);
  if (!own && kind === "draft") throw new Error("That scene is kept in another browser, or was deleted. To pass a scene on, use Share.");
  return own ?? { project: await openExample(FIRST_EXAMPLE) };
}

async function openAddress(): Promise<void> {
  const fragment = location.hash;
  const before = backend.project;
  try {
    const { project, draft } = await sceneAt(fragment);
    // The visitor may have gone on meanwhile, or dropped a scene.
    if (fragment !== location.hash || backend.project?.files !== before?.files) return;
    backend.open(project);
    player.rewind();
    showTitle(project);
    parts.get("edit").hidden = false;
    parts.typed("edit", HTMLAnchorElement).href = fragment.replace("#scene=", "#edit=");
    (await workbench)?.show(project, draft);
  } catch (error) {
    backend.fail((error as Error).message);
    parts.get("edit").hidden = true;
    (await workbench)?.showNothing();
  }
}

addEventListener("hashchange", async event => {
  if (isSharedLink() !== isForViewer) location.reload();
  else if ((await workbench)?.mayClose() ?? true) openAddress();
  else history.replaceState(null, "", event.oldURL);
});
player.start();
openAddress();
