// Builds the manual into dist/manual with mdBook. Under each scene it puts a clip of it, and a link that opens it in the playground.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

import * as esbuild from "esbuild";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const CAROM = process.env.CAROM ?? path.join(ROOT, "target/debug/carom");
const SCENE = /^```toml\n([^]*?)^```\n/gm;
/** A clip is shrunk to fit this width and height, and cut after so many seconds. */
const [WIDEST, TALLEST, LONGEST] = [720, 520, 8];

const work = fs.mkdtempSync(path.join(os.tmpdir(), "carom-manual-"));
process.on("exit", () => fs.rmSync(work, { recursive: true, force: true }));
const source = path.join(work, "src");
const scenes = path.join(work, "scenes");

/**
 * @param {string} file
 * @param {string | Uint8Array} content
 */
function write(file, content) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, content);
}

/** @param {string[]} words */
const carom = (...words) => execFileSync(CAROM, words, { cwd: scenes, encoding: "utf8" });

/**
 * The playground's own code for links, which is TypeScript.
 * @returns {Promise<typeof import("../src/link.ts")>}
 */
async function importLinks() {
  const { outputFiles } = await esbuild.build({ entryPoints: [path.join(ROOT, "web/src/link.ts")], bundle: true, format: "esm", write: false });
  return import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
}

/**
 * The files that scenes may name: those in docs/files, and each scene that begins with a comment that is its name.
 * @param {Iterable<string>} pages
 */
function namedFiles(pages) {
  const folder = path.join(ROOT, "docs/files");
  const files = new Map(fs.readdirSync(folder).map(name => [name, new Uint8Array(fs.readFileSync(path.join(folder, name)))]));
  for (const [, text] of [...pages].flatMap(page => [...page.matchAll(SCENE)])) {
    const name = text.match(/^# (\S+\.toml)\n/)?.[1];
    if (name) files.set(name, new TextEncoder().encode(text));
  }
  return files;
}

/**
 * The address of the playground, with the scene and the files that it needs.
 * @param {string} text
 */
function playgroundLink(text) {
  const needed = new Map([["scene.toml", new TextEncoder().encode(text)]]);
  // A map's loop also meets what is added during it, so this finds the files that those name too.
  for (const bytes of needed.values()) {
    const content = new TextDecoder().decode(bytes);
    [...files].filter(([name]) => content.includes(`"${name}"`)).forEach(([name, own]) => needed.set(name, own));
  }
  const fragment = links.pack({ entry: "scene.toml", files: needed, seed: null, vars: {} });
  if (fragment.length > links.MOST_CHARACTERS) throw new Error(`this scene is too large for a link:\n${text}`);
  return `../#edit=${fragment}`;
}

/**
 * Renders a scene, and returns the HTML that shows it. An error or a warning ends the build.
 * @param {string} text
 * @param {string} name
 */
function figure(text, name) {
  const file = `${name}.toml`;
  write(path.join(scenes, file), text);
  const [width, height, fps] = carom("check", file, "--deny-warnings").match(/(\d+)×(\d+),.* at ([\d.]+) fps/)?.slice(1).map(Number) ?? [];
  const lastFrame = parseInt(carom("trace", file, "--frames", "last", "--show", "frame").split("\n")[1]);
  const last = Math.min(lastFrame, Math.round(LONGEST * fps) - 1);
  const scale = Math.min(1, WIDEST / width, TALLEST / height);
  /** @type {(frames: string, extension: string) => string} */
  const render = (frames, extension) => {
    const clip = `clips/${name}.${extension}`;
    carom("render", file, "--quiet", "--deny-warnings", "--scale", String(scale), "--frames", frames, "--output", path.join(source, clip));
    return clip;
  };
  const size = `width="${Math.round(width * scale)}" height="${Math.round(height * scale)}"`;
  const media = `src="${render(`0-${last}`, "mp4")}" poster="${render(String(Math.round(0.4 * last)), "png")}"`;
  const hint = /^(play\b|\[\[audio\]\])/m.test(text) ? " Unmute the clip to hear it." : "";
  return `<figure class="scene"><video ${media} ${size} aria-label="What the scene above makes" preload="none" controls muted loop playsinline></video>
<figcaption><a href="${playgroundLink(text)}">Open in the playground</a>.${hint}</figcaption></figure>`;
}

/**
 * @param {string} name
 * @param {string} page
 */
function illustrated(name, page) {
  let [count, text] = [0, ""];
  return page.replace(SCENE, (block, own) => {
    // Each of the tutorial's steps adds to those before it.
    text = name === "tutorial.md" ? `${text}${own}\n` : own;
    return `${block}\n${figure(text, `${path.basename(name, ".md")}-${++count}`)}\n`;
  });
}

/**
 * A file from elsewhere in the repository is copied in beside the pages.
 * @param {string} page
 */
function withOwnLinks(page) {
  return page.replace(/\]\(\.\.\/([^)#]+)/g, (_, file) => {
    const content = fs.readFileSync(path.join(ROOT, file), "utf8");
    write(path.join(source, file), file.endsWith(".md") ? content.replaceAll("](docs/", "](") : content);
    return `](${file}`;
  });
}

const names = fs.readdirSync(path.join(ROOT, "docs")).filter(name => name.endsWith(".md"));
const pages = new Map(names.map(name => [name, fs.readFileSync(path.join(ROOT, "docs", name), "utf8")]));
const files = namedFiles(pages.values());
const links = await importLinks();
files.forEach((bytes, name) => write(path.join(scenes, name), bytes));
fs.cpSync(path.join(ROOT, "docs/files"), path.join(source, "files"), { recursive: true });
pages.forEach((page, name) => write(path.join(source, name), illustrated(name, withOwnLinks(page))));
fs.cpSync(path.join(ROOT, "web/manual"), work, { recursive: true });
write(path.join(work, "theme/favicon.svg"), fs.readFileSync(path.join(ROOT, "web/src/playground/icon.svg")));
execFileSync("mdbook", ["build", work, "--dest-dir", path.join(ROOT, "web/dist/manual")], { stdio: "inherit" });
console.log("The manual is in web/dist/manual.");
