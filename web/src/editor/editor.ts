// The text editor. Each file keeps its own cursor and its own history.
import { autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, type Text } from "@codemirror/state";
import { EditorView, highlightActiveLine, hoverTooltip, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

import type { Problem } from "../engine/worker.ts";
import { complete, helpAt } from "./schema.ts";
import { toml } from "./toml.ts";

// Tab is not among the keys, so that it always leaves the editor.
const COMMON: Extension = [
  lineNumbers(),
  history(),
  highlightActiveLine(),
  EditorView.lineWrapping,
  keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
];
const FOR_SCENES: Extension = [
  toml,
  syntaxHighlighting(classHighlighter),
  bracketMatching(),
  closeBrackets(),
  autocompletion({ override: [complete], icons: false }),
  hoverTooltip(helpAt),
];

export class Editor {
  #view: EditorView;
  #path = "";
  #states = new Map<string, EditorState>();
  #onEdit: (path: string, text: string) => void;

  constructor(parent: HTMLElement, onEdit: (path: string, text: string) => void) {
    this.#view = new EditorView({ parent });
    this.#onEdit = onEdit;
  }

  show(path: string, text: string): void {
    this.#states.set(this.#path, this.#view.state);
    this.#path = path;
    const known = this.#states.get(path);
    if (known && known.doc.eq(known.toText(text))) return this.#view.setState(known);
    const extensions = [
      COMMON,
      /\.toml$/i.test(path) ? FOR_SCENES : [],
      EditorView.contentAttributes.of({ "aria-label": `The text of ${path}` }),
      EditorView.updateListener.of(update => update.docChanged && this.#onEdit(path, update.state.doc.toString())),
    ];
    this.#view.setState(EditorState.create({ doc: text, extensions }));
  }

  /** Underlines those that are in the file on show. */
  mark(problems: Problem[]): void {
    const { state } = this.#view;
    const diagnostics = problems.flatMap(({ isError, message, hint, place }): Diagnostic[] => {
      if (place?.file !== this.#path) return [];
      return [{ ...rangeOf(place, state.doc), severity: isError ? "error" : "warning", message: hint ? `${message}: ${hint}` : message }];
    });
    this.#view.dispatch(setDiagnostics(state, diagnostics));
  }

  select(place: NonNullable<Problem["place"]>): void {
    const { from, to } = rangeOf(place, this.#view.state.doc);
    this.#view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
    this.#view.focus();
  }
}

function rangeOf(place: NonNullable<Problem["place"]>, text: Text): { from: number; to: number } {
  const line = text.line(Math.min(place.line, text.lines));
  return { from: Math.min(line.from + place.from, line.to), to: Math.min(line.from + place.to, line.to) };
}
