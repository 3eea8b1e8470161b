// Assembles the site in dist/, from the engine in generated/, the sources in src/, and the examples.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";

import * as esbuild from "esbuild";

import { initSync, schema } from "../generated/engine.js";

const OUT = "dist";
const XZ = "import lzma, sys; sys.stdout.buffer.write(lzma.compress(sys.stdin.buffer.read(), check=lzma.CHECK_CRC32))";
/** @type {esbuild.BuildOptions} */
const COMMON = { bundle: true, minify: true, target: "es2022", metafile: true, legalComments: "none", logOverride: { "empty-import-meta": "silent" } };

/** @param {string} file */
const read = file => fs.readFileSync(file, "utf8");

/**
 * @param {string} name
 * @param {string | Buffer} content
 */
function write(name, content) {
  fs.mkdirSync(path.dirname(path.join(OUT, name)), { recursive: true });
  fs.writeFileSync(path.join(OUT, name), content);
}

/**
 * Puts each value in place of the first use of its name, as it is.
 * @param {string} file
 * @param {Record<string, string>} values
 */
const filled = (file, values) => read(file).replace(new RegExp(Object.keys(values).join("|"), "g"), name => values[name]);

/**
 * @param {string} entry
 * @param {Record<string, string>} texts
 */
async function oneScript(entry, texts) {
  const { outputFiles, metafile } = await esbuild.build({
    ...COMMON,
    entryPoints: [entry],
    format: "iife",
    write: false,
    define: defined(texts),
    loader: { ".css": "text", ".html": "text" },
  });
  return { text: outputFiles[0].text, inputs: Object.keys(metafile?.inputs ?? {}) };
}

/** @param {Record<string, string>} texts */
const defined = texts => Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, JSON.stringify(text)]));

/**
 * The notices of the npm packages that a bundle has code of.
 * @param {string[]} inputs
 */
function packageNotices(inputs) {
  const folders = new Set(inputs.flatMap(input => input.match(/node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
  const notices = [...folders].sort().map(folder => {
    const { name, version, license } = JSON.parse(read(`${folder}/package.json`));
    const files = fs.readdirSync(folder).filter(file => /^licen[cs]e/i.test(file));
    const heading = `${name} ${version} (${license}), from https://www.npmjs.com/package/${name}`;
    return ["=".repeat(79), heading, "", ...files.map(file => read(`${folder}/${file}`))].join("\n");
  });
  return notices.join("\n");
}

/**
 * The one script that holds the player and the engine, and the page that holds that script.
 * @param {Buffer} engine
 * @param {string} worker
 * @param {string} notices
 */
async function writeEmbed(engine, worker, notices) {
  const { text, inputs } = await oneScript("src/embed/main.ts", { WORKER_SCRIPT: worker, ENGINE: engine.toString("base64") });
  const comment = (notices + packageNotices(inputs)).replace(/[\r\u2028\u2029]/g, "").replace(/^/gm, "// ");
  const script = `${text}\n${comment}\n`;
  if (/<\/?script|<!--/i.test(script)) throw new Error("the embed's script cannot stand inside a page");
  write("carom.js", script);
  const hash = `sha256-${createHash("sha256").update(script).digest("base64")}`;
  write("page.html", filled("src/embed/page.html", { SCRIPT_HASH: hash, SCRIPT_TEXT: script }));
}

/**
 * Names have a hash of their content, so that a browser never mixes two versions.
 * @param {Buffer} engine
 * @param {string} worker
 * @param {string} notices
 */
async function writePlayground(engine, worker, notices) {
  const address = `assets/engine-${createHash("sha256").update(engine).digest("hex").slice(0, 8)}.wasm.xz`;
  write(address, engine);
  const { metafile } = await esbuild.build({
    ...COMMON,
    entryPoints: ["src/playground/main.ts", "src/playground/style.css"],
    format: "esm",
    splitting: true,
    outdir: `${OUT}/assets`,
    entryNames: "[name]-[hash]",
    define: defined({ WORKER_SCRIPT: worker, ENGINE: address }),
  });
  /** @param {string} entry */
  const addressOf = entry => Object.entries(metafile?.outputs ?? {}).find(([, output]) => output.entryPoint === entry)?.[0].slice(OUT.length + 1) ?? "";
  const values = {
    ENGINE_ADDRESS: address,
    SCRIPT_ADDRESS: addressOf("src/playground/main.ts"),
    STYLE_ADDRESS: addressOf("src/playground/style.css"),
    PLAYER_MARKUP: read("../src/pages/player/player.html"),
  };
  write("index.html", filled("src/playground/index.html", values));
  write("icon.svg", read("src/playground/icon.svg"));
  write("licences.txt", notices + packageNotices(Object.keys(metafile?.inputs ?? {})));
}

/** The picture of an example is the middle one of its golden. */
function writeExamples() {
  /** @type {{ heading: string, examples: { name: string, files?: string[] }[] }[]} */
  const groups = JSON.parse(read("../scenes/examples.json"));
  /** @param {{ name: string, files?: string[] }} example */
  const copy = ({ name, files = [] }) => {
    for (const file of [`${name}.toml`, ...files]) write(`scenes/${file}`, fs.readFileSync(`../scenes/${file}`));
    const golden = `../tests/golden/${name}`;
    const pictures = fs.readdirSync(golden).filter(file => file.endsWith(".png"));
    write(`pictures/${name}.png`, fs.readFileSync(`${golden}/${pictures.sort()[Math.floor(pictures.length / 2)]}`));
    return { name, summary: read(`../scenes/${name}.toml`).split(/\r?\n/)[0].replace("# ", ""), files };
  };
  write("examples.json", JSON.stringify(groups.map(({ heading, examples }) => ({ heading, examples: examples.map(copy) }))));
  write("starter.toml", read("../src/cli/commands/starter.toml"));
}

/**
 * The editor needs none of the limits.
 * @param {Buffer<ArrayBuffer>} engine
 */
function writeSchema(engine) {
  initSync({ module: engine });
  const unused = ["minimum", "maximum", "exclusiveMinimum", "minItems", "maxItems", "pattern", "required"];
  /** @type {(key: string, value: unknown) => unknown} */
  const keep = (key, value) => (unused.includes(key) && (typeof value !== "object" || Array.isArray(value)) ? undefined : value);
  write("schema.json", JSON.stringify(JSON.parse(schema()), keep));
}

fs.rmSync(OUT, { recursive: true, force: true });
const engine = fs.readFileSync("generated/engine_bg.wasm");
const worker = (await oneScript("src/engine/worker.ts", {})).text;
const crates = execFileSync("python3", ["../scripts/licence_notices.py", "carom-web", "wasm32-unknown-unknown"], { encoding: "utf8" });
const notices = `carom: ${read("../LICENSE-MIT")}\n${crates}\n`;
const packed = execFileSync("python3", ["-c", XZ], { input: engine, maxBuffer: Infinity });
await writePlayground(packed, worker, notices);
await writeEmbed(packed, worker, notices);
writeExamples();
writeSchema(engine);
console.log("The site is in web/dist.");
