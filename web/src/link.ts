// A project as the text of a link's fragment, which a browser never sends to a server.
import { deflateSync, inflateSync, strFromU8 } from "fflate";

import { type Project, fromBase64, fromJson, fromText, toBase64, toJson } from "./project.ts";

/** Mail and chat programs cut longer links. It also bounds what a link can unpack to, at about 12 MB. */
export const MOST_CHARACTERS = 16_000;

export function pack(project: Project): string {
  const base64 = toBase64(deflateSync(fromText(toJson(project)), { level: 9 }));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** A full stop or a bracket may have come along from the sentence that held the link. */
export function unpack(fragment: string): Project {
  const text = fragment.replace(/[^\w-].*/, "");
  if (text.length > MOST_CHARACTERS) throw new Error("it is too long");
  return fromJson(strFromU8(inflateSync(fromBase64(text.replaceAll("-", "+").replaceAll("_", "/")))));
}
