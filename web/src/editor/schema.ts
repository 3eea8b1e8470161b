// Completion and help, from the scene's JSON Schema.
import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import type { EditorView, Tooltip } from "@codemirror/view";

import { element, withCode } from "../../../src/pages/player/parts.js";
import { placeAfter } from "./toml.ts";

interface Schema {
  type?: string | string[];
  description?: string;
  default?: unknown;
  enum?: unknown[];
  anyOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
}

const root: Promise<Schema> = fetch("schema.json").then(
  response => response.json(),
  () => ({}),
);

/** Every form that a value may take, and those of its items if it may be a list. */
function forms(schema: Schema): Schema[] {
  return [schema, ...[...(schema.anyOf ?? []), ...(schema.items ? [schema.items] : [])].flatMap(forms)];
}

function keysOf(schemas: Schema[]): Map<string, Schema> {
  // Of two keys of one name, the first form's is kept.
  return new Map(schemas.flatMap(forms).flatMap(form => Object.entries(form.properties ?? {})).reverse());
}

async function schemasAt(path: string[]): Promise<Schema[]> {
  let schemas = [await root];
  for (const key of path) {
    schemas = schemas.flatMap(forms).flatMap(({ properties = {}, additionalProperties: others }) => {
      if (Object.hasOwn(properties, key)) return [properties[key]];
      return typeof others === "object" ? [others] : [];
    });
  }
  return schemas;
}

function helpFor({ description = "", default: value }: Schema): HTMLElement {
  const isWorthSaying = value !== undefined && !["[]", "{}"].includes(JSON.stringify(value));
  const text = isWorthSaying ? `${description} Default: \`${JSON.stringify(value)}\`.` : description;
  return element("div", { className: "help" }, ...withCode(text));
}

const hasKeys = (schema?: Schema): boolean => schema?.type === "object";

export async function complete(context: CompletionContext): Promise<CompletionResult | null> {
  const word = context.matchBefore(/["']?[\w-]*/);
  if (!word || (word.text === "" && !context.explicit && !context.matchBefore(/(=\s|[[.])/))) return null;
  const before = context.state.sliceDoc(0, word.from);
  // In a comment or in the middle of a string, a new line would begin nothing.
  if (/#[^"'\n]*$/.test(before)) return null;
  const { kind, path } = placeAfter(before);
  const schemas = await schemasAt(path);
  let options: Completion[];
  if (kind === "value") {
    if (!/[=[,]\s*$/.test(before)) return null;
    const values = schemas.flatMap(forms).flatMap(form => form.enum ?? ([form.type].flat().includes("boolean") ? [true, false] : []));
    options = [...new Set(values)].map(value => ({ label: JSON.stringify(value) }));
  } else {
    const isList = /\[\[[\w.]*$/.test(before);
    const fits = (schema: Schema): boolean => kind === "key" || forms(schema).some(form => hasKeys(isList ? form.items : form));
    const hasValue = /^[\w-]*\s*[=.]/.test(context.state.sliceDoc(context.pos, context.pos + 40));
    options = [...keysOf(schemas)]
      .filter(([, schema]) => fits(schema))
      .map(([label, schema]) => ({ label, apply: kind === "key" && !hasValue ? `${label} = ` : label, info: () => helpFor(schema) }));
  }
  // The quote that closed itself when the first was typed is part of what is replaced.
  const isClosed = /^["']/.test(word.text) && context.state.sliceDoc(context.pos, context.pos + 1) === word.text[0];
  if (!isClosed) return { from: word.from, options };
  const unquoted = options.filter(({ label }) => label.startsWith('"')).map(({ label }) => ({ label: JSON.parse(label) }));
  return { from: word.from + 1, options: unquoted };
}

export async function helpAt(view: EditorView, position: number): Promise<Tooltip | null> {
  const word = view.state.wordAt(position);
  if (!word) return null;
  const before = view.state.sliceDoc(0, word.from);
  const { kind, path } = placeAfter(before);
  if (kind === "value" || /#[^\n]*$/.test(before)) return null;
  const schema = keysOf(await schemasAt(path)).get(view.state.sliceDoc(word.from, word.to));
  return schema?.description ? { pos: word.from, end: word.to, above: true, create: () => ({ dom: helpFor(schema) }) } : null;
}
