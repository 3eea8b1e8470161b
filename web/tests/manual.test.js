// The manual's site. Run `node web/tools/manual.js` first.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";

import { ROOT, SITE, launch, openTab, serve } from "./support.js";

const browser = await launch();
const site = await serve(SITE);
after(() => browser.close());

const MANUAL = path.join(SITE, "manual");
const html = name => fs.readFileSync(path.join(MANUAL, name), "utf8");
const pages = fs.readdirSync(path.join(ROOT, "docs")).filter(name => name.endsWith(".md") && name !== "SUMMARY.md");
const pageOf = name => (name === "README.md" ? "index.html" : name.replace(".md", ".html"));

test("every page is there, with a clip for each of its scenes, and every link and anchor leads somewhere", () => {
  for (const name of pages) {
    const page = html(pageOf(name));
    const scenes = fs.readFileSync(path.join(ROOT, "docs", name), "utf8").split("```toml\n").length - 1;
    assert.equal(page.split("<video").length - 1, scenes, name);
    const outsideCode = page.slice(page.indexOf("<main>"), page.indexOf("</main>")).replace(/<code[^]*?<\/code>/g, "");
    for (const [, address] of outsideCode.matchAll(/(?:href|src|poster)="(?!https:|\.\.\/#edit=)([^"]+)"/g)) {
      const [file, anchor] = address.split("#");
      assert.ok(fs.existsSync(path.join(MANUAL, file)), `${address} in ${name}`);
      if (anchor) assert.ok(html(file || pageOf(name)).includes(`id="${anchor}"`), `${address} in ${name}`);
    }
  }
});

test("the playground leads to the manual, whose clip plays, and back again", async () => {
  const tab = await openTab(browser, site.address);
  await tab.page.click("[href='manual/']");
  await tab.expect("$('video').currentTime > 0.5");
  await tab.photograph("manual");
  await tab.page.click(".scene a");
  await tab.expect("/bowl/.test($('.cm-content').innerText) && $('#frame').textContent > 10");
  assert.deepEqual(tab.errors, []);
  await tab.close();
});

test("each scene that names a file opens in the playground with it", async () => {
  const linksOf = name => [...html(name).matchAll(/<code class="language-toml">([^<]*)<[^]*?href="\.\.\/(#edit=[^"]+)"/g)];
  const withFiles = ["formulas.html", "series.html", "sound.html"].flatMap(linksOf).filter(([, text]) => /\.(csv|toml|mp3)("|&quot;)/.test(text));
  assert.ok(withFiles.length >= 6);
  for (const [, text, fragment] of withFiles) {
    const tab = await openTab(browser, site.address + fragment);
    await tab.expect("$('#frame').textContent > 5 && $('#files').children.length > 1");
    assert.equal(await tab.read("$('#problems').textContent"), "", text);
    await tab.close();
  }
});
