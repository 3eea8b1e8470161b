// Joins the editor to the player: it holds the open scene, saves each change, and offers it for sharing and export.
import type { Player } from "../../../src/pages/player/player.js";
import type { WorkerBackend } from "../engine/backend.ts";
import type { Loaded } from "../engine/worker.ts";
import { type Bytes, type Project, titleOf, withOnly } from "../project.ts";
import { asProject, placed } from "./arrivals.ts";
import { Draft } from "./drafts.ts";
import { type Arrivals, takeFiles } from "./dropping.ts";
import { showExport } from "./exporting.ts";
import { showGallery } from "./gallery.ts";
import { announce, parts, showTitle } from "./page.ts";
import { showSharing } from "./sharing.ts";
import { Writing } from "./writing.ts";

const UNSAVED = "Not saved: this browser keeps no data for the page. Use Export to keep your work.";

export class Workbench {
  #backend: WorkerBackend;
  #player: Player;
  #writing = new Writing((path, bytes) => this.#changeFile(path, bytes));
  #draft = new Draft();
  /** The files that the scene names, as far as is known. */
  #named: string[] = [];
  #hasUnsavedWork = false;
  /** How many have been begun. */
  #saves = 0;

  constructor(backend: WorkerBackend, player: Player, module: Promise<WebAssembly.Module>) {
    this.#backend = backend;
    this.#player = player;
    backend.onLoad = loaded => this.#takeLoaded(loaded);
    // Trying a value in an example does not yet make it the visitor's own.
    backend.onTrial = project => this.#draft.id !== null && this.#save(project);
    takeFiles(arrivals => this.#takeFiles(arrivals));
    parts.get("open-gallery").addEventListener("click", showGallery);
    parts.get("rename").addEventListener("click", () => this.#rename());
    parts.get("open-share").addEventListener("click", () => {
      if (backend.state?.error) announce("Mend the scene's error first, so that the link plays.");
      else if (backend.project) showSharing(withOnly(backend.project, this.#named));
    });
    parts.get("open-export").addEventListener("click", () => {
      const { project, state } = backend;
      if (!project) return;
      const scene = state?.error ? null : state?.scene;
      const playing = scene ? { project: withOnly(project, this.#named), scene, frame: player.picture.shown?.frame ?? 0 } : null;
      showExport({ whole: project, playing, module });
    });
    parts.get("panes").addEventListener("change", ({ target }) => {
      if (target instanceof HTMLInputElement) document.body.dataset.pane = target.value;
    });
    addEventListener("beforeunload", event => {
      if (this.#hasUnsavedWork || parts.get("saved").ariaBusy === "true") event.preventDefault();
    });
  }

  /** Whether the open scene may give way to another. */
  mayClose(): boolean {
    return !this.#hasUnsavedWork || confirm("Your changes are not saved. Leave them?");
  }

  /** Takes up a scene that the back end has just opened. */
  show(project: Project, draft = new Draft()): void {
    this.#draft = draft;
    showTitle(project);
    parts.get("writing").hidden = false;
    this.#hasUnsavedWork = false;
    this.#writing.show(project, project.entry);
    this.#takeLoaded(this.#backend.loaded ?? { named: [], problems: [] });
    parts.showText("saved", draft.id === null ? "" : "Saved in this browser");
  }

  /** For an address that holds no scene. */
  showNothing(): void {
    this.#draft = new Draft();
    parts.get("writing").hidden = true;
    parts.showText("title", "");
    parts.showText("saved", "");
  }

  #takeLoaded({ named, problems }: Pick<Loaded, "named" | "problems">): void {
    this.#named = named;
    const missing = named.filter(path => !this.#backend.project?.files.has(path));
    const advice = missing.map(path => ({ isError: true, message: `\`${path}\` has not been added`, hint: "drop it on the page, or choose Add files", place: null }));
    this.#writing.showProblems([...advice, ...problems]);
  }

  #changeFile(path: string, bytes: Bytes | null): void {
    const project = this.#change(files => (bytes ? files.set(path, bytes) : files.delete(path)));
    if (project && bytes) this.#writing.follow(project);
    else if (project) this.#writing.show(project);
  }

  #change(edit: (files: Map<string, Bytes>) => void): Project | null {
    if (!this.#backend.project) return null;
    const files = new Map(this.#backend.project.files);
    edit(files);
    const project = { ...this.#backend.project, files };
    this.#backend.update(project);
    this.#save(project);
    return project;
  }

  #rename(): void {
    const open = this.#backend.project;
    const name = open && prompt("The name of this scene", titleOf(open))?.replace(/[/\\:*?"<>|]|\.toml$/gi, "").trim();
    const entry = `${name}.toml`;
    if (!open || !name || entry === open.entry) return;
    if (open.files.has(entry)) return announce(`This scene already has a file named ${entry}.`);
    const files = new Map([...open.files].map(([path, bytes]) => [path === open.entry ? entry : path, bytes]));
    const project = { ...open, entry, files };
    this.#backend.update(project);
    this.#save(project);
    this.#writing.show(project, entry);
    showTitle(project);
  }

  #takeFiles(arrivals: Arrivals): void {
    const open = this.#backend.project;
    const own = asProject(arrivals, open?.entry, this.#named);
    if (own && this.mayClose()) {
      this.#backend.open(own);
      this.#player.rewind();
      this.show(own);
      this.#save(own);
      announce(`Opened ${own.entry}.`);
    }
    const added = placed(arrivals, this.#named);
    const project = !own && added.length > 0 && this.#change(files => added.forEach(([path, bytes]) => files.set(path, bytes)));
    if (!project) return;
    this.#writing.show(project);
    const unnamed = added.find(([path]) => !this.#named.includes(path));
    const advice = unnamed ? ` To use a file, name it in the scene: "${unnamed[0]}".` : "";
    announce(`Added ${added.length === 1 ? added[0][0] : `${added.length} files`}.${advice}`);
  }

  async #save(project: Project): Promise<void> {
    const draft = this.#draft;
    const number = ++this.#saves;
    parts.get("saved").ariaBusy = "true";
    const isSaved = await draft.save(project).then(
      () => true,
      () => false,
    );
    if (number !== this.#saves) return;
    parts.get("saved").ariaBusy = "false";
    if (draft !== this.#draft) return;
    this.#hasUnsavedWork = !isSaved;
    parts.showText("saved", isSaved ? "Saved in this browser" : "Not saved");
    if (!isSaved) announce(UNSAVED);
    else if (location.hash !== `#draft=${draft.id}`) history.replaceState(null, "", `#draft=${draft.id}`);
  }
}
