// The half of the page in which a scene is written: its files, the editor, and its problems.
import { element, withCode } from "../../../src/pages/player/parts.js";
import { Editor } from "../editor/editor.ts";
import type { Problem } from "../engine/worker.ts";
import { type Bytes, type Project, fromText, toBase64, toText } from "../project.ts";
import { formatSize, parts } from "./page.ts";

/** A larger file is not opened in the editor. */
const MOST_TEXT_BYTES = 2e6;

export class Writing {
  #editor: Editor;
  #project: Project | null = null;
  #path = "";
  #problems: Problem[] = [];

  /** `onChange` takes a file's new bytes, or null if it is to be removed. */
  constructor(onChange: (path: string, bytes: Bytes | null) => void) {
    this.#editor = new Editor(parts.get("editor"), (path, text) => onChange(path, fromText(text)));
    parts.get("remove-file").addEventListener("click", () => {
      if (confirm(`Remove ${this.#path} from this scene?`)) onChange(this.#path, null);
    });
  }

  /** For a change that was not typed here. */
  show(project: Project, path = this.#path): void {
    this.#project = project;
    this.#path = project.files.has(path) ? path : project.entry;
    const others = [...project.files.keys()].filter(other => other !== project.entry).sort();
    parts.get("files").replaceChildren(...[project.entry, ...others].map(other => this.#tab(other)));
    parts.get("remove-file").hidden = this.#path === project.entry;
    parts.get("rename").hidden = this.#path !== project.entry;

    const bytes = project.files.get(this.#path) ?? new Uint8Array();
    const text = bytes.length <= MOST_TEXT_BYTES ? toText(bytes)?.replace(/^\uFEFF/, "") : undefined;
    const isText = text !== undefined && !text.includes("\0");
    parts.get("editor").hidden = !isText;
    parts.get("other-file").hidden = isText;
    if (isText) this.#editor.show(this.#path, text);
    else parts.get("other-file").replaceChildren(...describe(this.#path, bytes));
    this.#editor.mark(this.#problems);
  }

  /** For one that was. */
  follow(project: Project): void {
    this.#project = project;
  }

  showProblems(problems: Problem[]): void {
    this.#problems = problems;
    this.#editor.mark(problems);
    parts.get("problems").replaceChildren(...problems.map(problem => this.#row(problem)));
  }

  #tab(path: string): HTMLElement {
    const tab = element("button", { ariaCurrent: String(path === this.#path) }, path);
    tab.addEventListener("click", () => {
      if (this.#project) this.show(this.#project, path);
      parts.get("files").querySelector<HTMLElement>("[aria-current=true]")?.focus();
    });
    return tab;
  }

  #row({ isError, message, hint, place }: Problem): HTMLElement {
    const isInFile = place !== null && this.#project?.files.has(place.file);
    const where = !isInFile ? "" : place.file === this.#project?.entry ? `Line ${place.line}` : `${place.file}, line ${place.line}`;
    const text = [element("b", {}, where || (isError ? "Error" : "Warning")), ...withCode(` ${message}`), element("span", { className: "faint" }, ...withCode(hint && ` — ${hint}`))];
    const button = element("button", { className: isError ? "error" : "warning" }, ...text);
    button.addEventListener("click", () => {
      if (!isInFile || !this.#project) return;
      this.show(this.#project, place.file);
      this.#editor.select(place);
    });
    return element("li", {}, button);
  }
}

function describe(path: string, bytes: Bytes): HTMLElement[] {
  const kind = /\.(png|jpe?g|webp)$/i.exec(path)?.[1];
  const picture = kind ? [element("img", { className: "picture", alt: "", src: `data:image/${kind};base64,${toBase64(bytes)}` })] : [];
  const advice = /\.(toml|csv)$/i.test(path) ? ". To edit it here, save it as UTF-8 of at most 2 MB." : "";
  return [...picture, element("p", { className: "faint" }, `${path}, ${formatSize(bytes.length)}${advice}`)];
}
