// Reads just enough of a scene's TOML, which may be half typed, to colour it and to know where the cursor is.
import { StreamLanguage } from "@codemirror/language";

const COMMENT = /#.*/;
const STRING = /"(?:\\.|[^"\\\n])*"?|'[^'\n]*'?/;
const LONG_STRING = /"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)/;
const WORD = /[^\s[\]{}=,."'#]+/;
const TOKENS = new RegExp([COMMENT, LONG_STRING, STRING, WORD, /[[\]{}=,\n]/].map(pattern => pattern.source).join("|"), "g");

export interface Place {
  /** What is written there. */
  kind: "header" | "key" | "value";
  /** The keys that lead to it, without any index of a list. */
  path: string[];
}

/** The place at the end of `text`. */
export function placeAfter(text: string): Place {
  let table: string[] = [];
  let place: Place = { kind: "key", path: table };
  /** The inline tables and lists that are open. */
  const open: { sign: string; path: string[] }[] = [];
  const startOfItem = (): Place => {
    const inner = open.at(-1);
    return { kind: inner?.sign === "[" ? "value" : "key", path: inner?.path ?? table };
  };
  for (const [token] of text.matchAll(TOKENS)) {
    if (token === "\n" && open.length > 0) continue;
    if (token === "\n" || token === ",") {
      place = startOfItem();
    } else if (token === "[" && place.kind !== "value") {
      // A header also ends a table that was left open.
      open.length = 0;
      place = { kind: "header", path: [] };
    } else if (token === "]" && place.kind === "header") {
      table = place.path;
    } else if (token === "[" || token === "{") {
      open.push({ sign: token, path: place.path });
      place = startOfItem();
    } else if (token === "]" || token === "}") {
      place = { kind: "value", path: open.pop()?.path ?? table };
    } else if (token === "=") {
      place = { ...place, kind: "value" };
    } else if (place.kind !== "value" && !token.startsWith("#")) {
      place = { ...place, path: [...place.path, token.replace(/^["']|["']$/g, "")] };
    }
  }
  return place;
}

export const toml = StreamLanguage.define<{ closingQuotes: string }>({
  startState: () => ({ closingQuotes: "" }),
  languageData: { commentTokens: { line: "#" }, closeBrackets: { brackets: ["[", "{", "(", '"', "'"] } },
  token(stream, state) {
    if (stream.sol() && !state.closingQuotes && stream.match(/^\[\[?[\w.-]+\]\]?(?=\s*(#|$))/)) return "heading";
    if (!state.closingQuotes && stream.match(/^("""|''')/)) state.closingQuotes = stream.current();
    if (state.closingQuotes) {
      if (stream.match(new RegExp(`^.*?${state.closingQuotes}`))) state.closingQuotes = "";
      else stream.skipToEnd();
      return "string";
    }
    if (stream.match(/^#.*/)) return "comment";
    if (stream.match(/^[\w.-]+(?=\s*=)/)) return "propertyName";
    if (stream.match(new RegExp(`^(?:${STRING.source})`))) return "string";
    if (stream.match(/^(true\b|false\b|[+-]?\d[\w.+-]*)/)) return "number";
    if (!stream.eatWhile(/\w/)) stream.next();
    return null;
  },
});
