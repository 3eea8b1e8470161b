// What a visitor takes away, read by ffmpeg and compared with what the program writes.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";

import { unzipSync } from "fflate";

import { CAROM, SITE, decoded, folderWith, fragmentFor, launch, nativeFrame, openTab, run, serve } from "./support.js";

const browser = await launch();
const site = await serve(SITE);
after(() => browser.close());

// The ball turns blue at one second, with a note. The width is odd, which a video's cannot be.
const SCENE = `canvas = { width = 321, height = 240, background = "#c83214", clear = 0.3 }
time = { fps = 30, duration = 2 }
ball = [{ name = "big", position = [160, 120], radius = 50, mass = 1e9, color = "#20c040" }, { count = 4, radius = 8, speed = 200 }]
rule = [{ on = "time", at = 0.999, target = "big", color = "#2040e0", play = "C5" }]`;

async function editing(context, options) {
  const tab = await openTab(browser, `${site.address}#edit=${fragmentFor(SCENE, { seed: "7" })}`, options);
  context.after(() => (assert.deepEqual(tab.errors, []), tab.close()));
  await tab.expect("$('#frame').textContent > 0 && $('.cm-content').innerText.length > 1");
  return [tab, folderWith({ "a.toml": SCENE })];
}

test("a GIF has the program's bytes, and a PNG its pixels", async context => {
  const [tab, folder] = await editing(context);
  await tab.exportAs("gif", folder);
  run(folder, CAROM, "render", "a.toml", "--seed", "7", "-o", "native.gif");
  assert(fs.readFileSync(path.join(folder, "a.gif")).equals(fs.readFileSync(path.join(folder, "native.gif"))));
  await tab.seek(41);
  await tab.exportAs("png", folder, 2);
  assert(decoded(folder, "a.png").equals(nativeFrame(folder, 41, "--seed", "7", "--scale", "2")));
});

for (const container of ["mp4", "webm"]) {
  test(`${container} has every frame in its colours, with the sound in step`, async context => {
    const [tab, folder] = await editing(context);
    const name = await tab.exportAs(container, folder);
    const frames = decoded(folder, name);
    const size = 322 * 240 * 4;
    assert.equal(frames.length, 60 * size);
    for (const [frame, x, y, color] of [[29, 160, 120, [32, 192, 64]], [30, 160, 120, [32, 64, 224]], [0, 2, 2, [200, 50, 20]]]) {
      const pixel = frames.subarray(frame * size + 4 * (322 * y + x));
      assert(color.every((level, channel) => Math.abs(pixel[channel] - level) <= 8), `${[...pixel.subarray(0, 3)]} in frame ${frame}`);
    }
    const bytes = run(folder, "ffmpeg", "-v", "error", "-i", name, "-af", "aresample=48000:first_pts=0", "-ac", "1", "-f", "s16le", "-");
    const samples = new Int16Array(new Uint8Array(bytes).buffer);
    const start = samples.findIndex(sample => Math.abs(sample) > 500) / 48_000;
    assert(Math.abs(start - 1) < 0.01 && Math.abs(samples.length / 48_000 - 2) < 0.05, `the note is at ${start} s of ${samples.length / 48_000}`);
  });
}

test("where the browser lacks an encoder, the page offers one that it has", async context => {
  const without = codecs => page =>
    page.evaluateOnNewDocument(pattern => {
      const ask = VideoEncoder.isConfigSupported.bind(VideoEncoder);
      VideoEncoder.isConfigSupported = async config => (new RegExp(pattern).test(config.codec) ? { supported: false } : ask(config));
    }, codecs);
  for (const [codecs, offered] of [["avc", "webm"], [".", "gif"]]) {
    const [tab] = await editing(context, { prepare: without(codecs) });
    await tab.page.click("#open-export");
    await tab.expect(`$('[name=format]:checked').value == '${offered}' && $('#mp4-note').textContent.includes('no encoder')`);
    await tab.photograph("playground-export");
  }
});

test("the scene is saved as its text, or with its files, even if it is wrong", async context => {
  const [tab] = await editing(context);
  const folder = folderWith();
  assert.equal(fs.readFileSync(path.join(folder, await tab.exportAs("scene", folder)), "utf8"), SCENE);
  await tab.drop({ "b.toml": "oops = 1", "rows.csv": "x\n1\n" });
  await tab.expect("$('#problems .error')");
  const files = unzipSync(fs.readFileSync(path.join(folder, await tab.exportAs("scene", folder))));
  assert.deepEqual(Object.entries(files).map(([name, bytes]) => [name, Buffer.from(bytes).toString()]), [["b.toml", "oops = 1"], ["rows.csv", "x\n1\n"]]);
});

test("a long export can be cancelled", async context => {
  const [tab] = await editing(context);
  await tab.drop({ "long.toml": "time.duration = 3000\nball = [{ count = 50, speed = 100 }]" });
  await tab.expect("$('#last').textContent > 1000");
  await tab.page.click("#open-export");
  await tab.page.click("[value=gif]");
  await tab.page.click("#export-save");
  await tab.expect("$('#export-progress').value > 0");
  await tab.page.click("#export-save");
  await tab.expect("$('#export-news').textContent.includes('cancelled') && !window.savedAs");
});
