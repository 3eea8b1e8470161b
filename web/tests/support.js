// A browser, a server for files, and the program, for the tests and the benchmark. BROWSER=firefox uses Firefox.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { deflateRawSync, gzipSync } from "node:zlib";

import puppeteer from "puppeteer-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const SITE = process.env.SITE ?? path.join(ROOT, "web/dist");
export const CAROM = process.env.CAROM ?? path.join(ROOT, "target/debug/carom");
export const isFirefox = process.env.BROWSER === "firefox";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm", ".svg": "image/svg+xml", ".mp4": "video/mp4" };
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "carom-web-"));
process.on("exit", () => fs.rmSync(scratch, { recursive: true, force: true }));

/** A new folder with these files. */
export function folderWith(files = {}) {
  const folder = fs.mkdtempSync(path.join(scratch, "test-"));
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), content);
  }
  return folder;
}

export const run = (folder, program, ...inputs) => execFileSync(program, inputs, { cwd: folder, maxBuffer: 1 << 30, stdio: "pipe" });

/** The RGBA bytes that the program draws for a frame. */
export function nativeFrame(folder, frame, ...flags) {
  run(folder, CAROM, "render", "a.toml", "-o", "native.png", "--frames", String(frame), ...flags);
  return decoded(folder, "native.png");
}

export const decoded = (folder, file) => run(folder, "ffmpeg", "-v", "error", "-i", file, "-fps_mode", "passthrough", "-f", "rawvideo", "-pix_fmt", "rgba", "-");

/** Serves a folder below /site/, as GitHub Pages would. `log` has the path and the size of each answer. */
export async function serve(folder, { compresses = false } = {}) {
  const log = [];
  const cache = new Map();
  const server = http.createServer((request, response) => {
    const name = decodeURIComponent(new URL(request.url, "http://localhost").pathname).replace(/\/$/, "/index.html");
    const file = path.join(folder, name.replace(/^\/site/, ""));
    const isThere = name.startsWith("/site/") && fs.existsSync(file);
    if (isThere && !cache.has(file)) cache.set(file, compresses ? gzipSync(fs.readFileSync(file)) : fs.readFileSync(file));
    log.push({ path: name, bytes: cache.get(file)?.length ?? 0 });
    const headers = { "content-type": TYPES[path.extname(file)] ?? "application/octet-stream", ...(compresses && { "content-encoding": "gzip" }) };
    response.writeHead(isThere ? 200 : 404, isThere ? headers : {}).end(cache.get(file));
  });
  await new Promise(done => server.listen(0, "127.0.0.1", done));
  server.unref();
  return { address: `http://127.0.0.1:${server.address().port}/site/`, log };
}

export function launch() {
  const onPath = name => process.env.PATH.split(path.delimiter).map(folder => path.join(folder, name)).find(fs.existsSync);
  if (isFirefox) return puppeteer.launch({ browser: "firefox", executablePath: onPath("firefox") });
  const flags = ["--disable-gpu", "--disable-quic", "--disable-component-update", ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])];
  return puppeteer.launch({ executablePath: onPath("chromium"), args: flags });
}

/** A tab with a storage of its own, unless it is given a `context`. Its scripts have `$`, which also looks inside the first embed. */
export async function openTab(browser, address, { width = 1280, height = 800, context, prepare } = {}) {
  const page = await (context ?? (await browser.createBrowserContext())).newPage();
  const tab = new Tab(page);
  await page.setViewport({ width, height, ...(width < 700 && !isFirefox && { isMobile: true, hasTouch: true }) });
  await page.evaluateOnNewDocument(() => {
    window.$ = selector => document.querySelector(selector) ?? document.querySelector("carom-scene")?.shadowRoot?.querySelector(selector);
    // A download is kept for the test, since browsers differ in how they let one be fetched.
    const addressOf = URL.createObjectURL;
    URL.createObjectURL = file => (file instanceof File && (window.saved = file), addressOf(file));
    const click = HTMLAnchorElement.prototype.click;
    HTMLAnchorElement.prototype.click = function () {
      if (this.download) window.savedAs = this.download;
      else click.call(this);
    };
  });
  await prepare?.(page);
  await page.goto(address);
  return tab;
}

class Tab {
  errors = [];
  requests = [];

  constructor(page) {
    this.page = page;
    page.on("pageerror", error => this.errors.push(error.message));
    page.on("request", request => this.requests.push(request.url()));
    page.on("dialog", dialog => dialog.accept(dialog.type() === "prompt" ? "My lesson" : undefined));
  }

  read(expression) {
    return this.page.evaluate(expression);
  }

  /** Waits until the expression holds. */
  async expect(expression, seconds = Number(process.env.PATIENCE ?? 60)) {
    const end = Date.now() + 1000 * seconds;
    let value;
    while (Date.now() < end) {
      value = await this.read(`Boolean(${expression})`).catch(error => error.message);
      if (value === true) return;
      await sleep(20);
    }
    await this.photograph("failure");
    throw new Error(`${expression}: ${value} ${this.errors} ${await this.read("$('#error')?.textContent")}`);
  }

  async press(...keys) {
    for (const key of keys) {
      const [last, ...held] = key.split("+").reverse();
      for (const modifier of held) await this.page.keyboard.down(modifier);
      await this.page.keyboard.press(last);
      for (const modifier of held) await this.page.keyboard.up(modifier);
    }
  }

  paste(text) {
    return this.page.evaluate(text => {
      const event = new Event("paste", { bubbles: true, cancelable: true });
      document.activeElement.dispatchEvent(Object.assign(event, { clipboardData: { getData: () => text } }));
    }, text);
  }

  /** Drops files, by their names. */
  async drop(files) {
    await this.expect("$('.cm-content')");
    const contents = Object.entries(files).map(([name, content]) => [name, Buffer.from(content).toString("base64")]);
    await this.page.evaluate(contents => {
      const dataTransfer = new DataTransfer();
      for (const [name, base64] of contents) dataTransfer.items.add(new File([Uint8Array.from(atob(base64), sign => sign.charCodeAt(0))], name));
      document.querySelector(".cm-content").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }, contents);
  }

  async seek(frame) {
    await this.expect(`$('#scrub').max >= ${Math.max(1, frame)} && !$('#stage').hidden`);
    await this.read(`$('#scrub').value = ${frame}; $('#scrub').dispatchEvent(new Event('input'))`);
    await this.expect(`$('#frame').textContent == ${frame}`);
  }

  /** Waits until the middle of the picture has this colour. */
  expectColor(color) {
    const middle = "$('#picture').getContext('2d').getImageData($('#picture').width / 2, $('#picture').height / 2, 1, 1).data.slice(0, 3)";
    return this.expect(`${middle}.join() == '${color}'`);
  }

  /** Writes the next download into a folder, and returns its name. */
  async download(folder, begin) {
    await this.read("window.savedAs = null");
    await begin();
    await this.expect("savedAs", 120);
    const read = "new Promise(done => { const reader = new FileReader(); reader.onload = () => done(reader.result); reader.readAsDataURL(saved); })";
    const name = await this.read("savedAs");
    fs.writeFileSync(path.join(folder, name), (await this.read(read)).split("base64,")[1], "base64");
    return name;
  }

  async exportAs(format, folder, scale) {
    await this.page.click("#open-export");
    await this.expect("$('#export').open");
    await this.page.click(`[name=format][value=${format}]`);
    if (scale) await this.page.select("#export-size", String(scale));
    const name = await this.download(folder, () => this.page.click("#export-save"));
    await this.press("Escape");
    return name;
  }

  async photograph(name) {
    fs.mkdirSync(path.join(ROOT, "output/screenshots"), { recursive: true });
    await this.page.screenshot({ path: path.join(ROOT, `output/screenshots/${isFirefox ? "firefox-" : ""}${name}.png`) });
  }

  async goDark() {
    if (!isFirefox) await this.page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: "dark" }]);
  }

  close() {
    return this.page.browserContext().close();
  }
}

/** A link, as the manual describes one. */
export function fragmentFor(text, more = {}) {
  return deflateRawSync(JSON.stringify({ format: 1, entry: "a.toml", files: { "a.toml": { text } }, ...more })).toString("base64url");
}

/** The engine in this process, with an example loaded. */
export async function engineWith(name) {
  const engine = await import("../generated/engine.js");
  engine.initSync({ module: fs.readFileSync(path.join(ROOT, "web/generated/engine_bg.wasm")) });
  const examples = JSON.parse(fs.readFileSync(path.join(ROOT, "scenes/examples.json"))).flatMap(group => group.examples);
  const workspace = new engine.Workspace();
  for (const file of [`${name}.toml`, ...(examples.find(example => example.name === name).files ?? [])]) {
    workspace.setFile(file, fs.readFileSync(path.join(ROOT, "scenes", file)));
  }
  const { error } = JSON.parse(workspace.load(JSON.stringify({ entry: `${name}.toml`, seed: null, vars: {} })));
  if (error) throw new Error(error);
  return workspace;
}
