// Prints the playground's rows of docs/performance.md. `benches/run.py playground` runs it.
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { CAROM, ROOT, SITE, launch, openTab, run, serve } from "./support.js";

const ROUNDS = 5;
const median = values => values.sort((one, other) => one - other)[Math.floor(values.length / 2)];
const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);

async function medianOf(rounds, measure) {
  const values = [];
  for (let round = 0; round < rounds; round++) values.push(await measure(round));
  return median(values);
}

/** `drawn` has the time of each frame of the screen that has a new picture, and `keyAt` that of the last key. */
const prepare = page =>
  page.evaluateOnNewDocument(() => {
    const draw = CanvasRenderingContext2D.prototype.putImageData;
    window.drawn = [];
    CanvasRenderingContext2D.prototype.putImageData = function (...inputs) {
      draw.apply(this, inputs);
      // Of two that come within one frame of the screen, only the later is seen.
      requestAnimationFrame(time => time > (window.drawn.at(-1) ?? 0) && window.drawn.push(time));
    };
    addEventListener("keydown", event => (window.keyAt = event.timeStamp), true);
  });

const browser = await launch();
const site = await serve(SITE, { compresses: true });

const first = await medianOf(ROUNDS, async () => {
  site.log.length = 0;
  const tab = await openTab(browser, site.address, { prepare });
  await sleep(3000);
  await tab.expect("drawn.length > 0 && $('.cm-content')");
  return tab.read("drawn[0]").finally(() => tab.close());
});
row("the first picture, with nothing cached", `${(first / 1000).toFixed(2)} s`, "2 s");
row("all that is fetched for it and the editor, with gzip", `${(site.log.reduce((sum, { bytes }) => sum + bytes, 0) / 1e6).toFixed(2)} MB`, "5 MB");

let tab = await openTab(browser, `${site.address}#example=thirty-balls`, { prepare });
await tab.seek(250);
await tab.page.focus(".cm-content");
await tab.press("Control+End");
await tab.paste("[[ball]]\nspeed = 1");
const keystroke = await medianOf(21, async round => {
  await sleep(300);
  await tab.press(round % 2 === 0 ? "5" : "Backspace");
  await sleep(300);
  await tab.expect("drawn.at(-1) > keyAt");
  return tab.read("drawn.find(time => time > keyAt) - keyAt");
});
row("from a key that changes the motion of `thirty-balls` to its frame 250", `${keystroke.toFixed(0)} ms`, "150 ms");
await tab.close();

tab = await openTab(browser, site.address, { prepare, height: 800 });
await sleep(14_000);
const pictures = await tab.read("drawn.filter(time => time > drawn[0] + 1000 && time <= drawn[0] + 11000).length");
row("`ring-escape` in a window of 1280×800, over ten seconds", `${(pictures / 10).toFixed(1)} frames a second`, "60");
await tab.close();

tab = await openTab(browser, `${(await serve(path.join(ROOT, "web/generated"))).address}engine.js`);
for (const [name, solver] of [["maxwell", "exact"], ["heptagon", "rigid"], ["heap", "grains"]]) {
  const simulate = async text => {
    const engine = await import(location.href);
    await engine.default({ module_or_path: "engine_bg.wasm" });
    const workspace = new engine.Workspace();
    const began = performance.now();
    workspace.setFile("a.toml", new TextEncoder().encode(text));
    workspace.load(JSON.stringify({ entry: "a.toml", seed: null, vars: {} }));
    workspace.export(1).simulate();
    return performance.now() - began;
  };
  const text = fs.readFileSync(path.join(ROOT, `scenes/${name}.toml`), "utf8");
  const rounds = [];
  for (let round = 0; round < 9; round++) {
    const inBrowser = await tab.page.evaluate(simulate, text);
    const began = performance.now();
    run(ROOT, "taskset", "--cpu-list", "0", CAROM, "trace", `scenes/${name}.toml`, "--frames", "last", "--show", "time");
    rounds.push([inBrowser, performance.now() - began]);
  }
  const [inBrowser, native] = [0, 1].map(side => median(rounds.map(round => round[side])));
  const times = `${(inBrowser / 1000).toFixed(2)} s against ${(native / 1000).toFixed(2)} s`;
  row(`simulating \`${name}\` (\`${solver}\`), beside the program on one core`, `${(inBrowser / native).toFixed(2)} times: ${times}`, "2 times");
}
await browser.close();
