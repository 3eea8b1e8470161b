// Links, pages and the embed, with scenes from friends and from strangers.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { inflateRawSync } from "node:zlib";

import { CAROM, SITE, folderWith, fragmentFor, isFirefox, launch, openTab, run, serve } from "./support.js";

const browser = await launch();
const site = await serve(SITE);
after(() => browser.close());

const MARKUP = "</script><img src=x onerror=document.title=666><!-- $& SCENE_JSON";
const LESSON = `# ${MARKUP}
vars = { girth = 10, secret = 1 }
controls.girth = { min = 10, max = 100, step = 90, label = "${MARKUP}" }
canvas.background = "black"
ball = [{ position = [350, 200], radius = "girth * secret", image = "green.svg" }]`;
const GREEN = '<svg viewBox="0 0 1 1"><rect width="1" height="1" fill="lime"/></svg>';

async function opened(context, address, options) {
  const tab = await openTab(browser, address, options);
  context.after(() => (assert.deepEqual(tab.errors, []), tab.close()));
  return tab;
}

/** The lesson plays for a viewer, whose slider grows the ball until it covers the middle. */
async function expectLesson(tab) {
  await tab.expect("$('#time').textContent > 0.1 && $('#vars').children.length == 1 && !$('#seed').offsetParent");
  assert.equal(await tab.read("$('#vars label').textContent"), MARKUP);
  await tab.expectColor([0, 0, 0]);
  await tab.read("$('#var-girth').focus()");
  await tab.press("ArrowRight");
  await tab.expectColor([0, 255, 0]);
  assert.notEqual(await tab.read("document.title"), "666");
}

async function openOffline(context, file) {
  const tab = await opened(context, pathToFileURL(file).href, { prepare: page => isFirefox || page.setOfflineMode(true) });
  context.after(() => assert.deepEqual(tab.requests.filter(address => !/^(blob|data):|\.html$/.test(address)), []));
  return tab;
}

test("a link opens in the player alone, leads to the editor, and holds only the files that the scene names", async context => {
  const author = await opened(context, site.address);
  await author.drop({ "lesson.toml": LESSON, "green.svg": GREEN, "marks.csv": "private" });
  await author.expect("$('#var-girth')");
  await author.page.click("#open-share");
  await author.expect("$('#share').open");
  await author.photograph("playground-share");
  const link = await author.read("$('#link').textContent");
  assert.deepEqual(Object.keys(JSON.parse(inflateRawSync(Buffer.from(link.split("=")[1], "base64url"))).files), ["lesson.toml", "green.svg"]);

  const viewer = await opened(context, link);
  await expectLesson(viewer);
  assert.equal(await viewer.read("$('#writing').offsetParent"), null);
  await viewer.photograph("player");
  await viewer.page.click("#edit");
  await viewer.expect("$('.cm-content').innerText.includes('girth * secret') && $('#seed').offsetParent");
});

test("without [controls] the editor shows every var, and the player none", async context => {
  const fragment = fragmentFor("vars = { girth = 10, pace = 5 }\nball = [{ radius = 'girth', speed = 'pace' }]");
  await (await opened(context, `${site.address}#edit=${fragment}`)).expect("$('#vars').children.length == 2");
  await (await opened(context, `${site.address}#scene=${fragment}`)).expect("$('#time').textContent > 0.2 && $('#panel').hidden");
});

test("a scene that is too large for a link is offered as a page, which plays offline", async context => {
  const author = await opened(context, site.address);
  await author.drop({ "lesson.toml": LESSON, "green.svg": `${GREEN}<!-- ${randomBytes(20_000).toString("hex")} -->` });
  await author.expect("$('#var-girth')");
  await author.page.click("#open-share");
  await author.expect("$('#link-too-long').offsetParent && !$('#link').offsetParent");
  const folder = folderWith();
  assert.equal(await author.download(folder, () => author.page.click("#save-page")), "lesson.html");
  const viewer = await openOffline(context, path.join(folder, "lesson.html"));
  await expectLesson(viewer);
  await viewer.photograph("page");
});

test("the program writes that page too, with its settings and a row's, and with no path of the machine", async context => {
  const text = LESSON.replace("green.svg", "../green.svg").replace('"black"', '"red"');
  const folder = folderWith({ "class/a.toml": text, "green.svg": GREEN, "rows.csv": "name,ball.0.position.0\nmiddle,300\n" });
  run(folder, CAROM, "render", path.join(folder, "class/a.toml"), "-o", "a.html", "--set", "canvas.background=black");
  await expectLesson(await openOffline(context, path.join(folder, "a.html")));
  run(folder, CAROM, "render", "class/a.toml", "--each", path.join(folder, "rows.csv"), "-o", "{name}.html");
  await (await openOffline(context, path.join(folder, "middle.html"))).expectColor([0, 255, 0]);
  for (const page of ["a.html", "middle.html"]) assert(!fs.readFileSync(path.join(folder, page), "utf8").includes(path.basename(folder)));
});

test("one script from another site embeds several scenes, each with its own files and keys", async context => {
  const host = await serve(
    folderWith({
      "index.html": `<!doctype html><body style="max-width: 40em; margin: auto"><h1>Lesson 4</h1><script src="${site.address}carom.js" async></script>
        <carom-scene src="scenes/a.toml"></carom-scene><p>And then:</p>
        <carom-scene id="second" src="scenes/b.toml" files="flags/one.svg" paused></carom-scene>
        <carom-scene id="third" src="scenes/gone.toml"></carom-scene>`,
      "scenes/a.toml": 'include = "shared/lesson.toml"',
      "scenes/shared/lesson.toml": LESSON,
      "scenes/shared/green.svg": GREEN,
      "scenes/b.toml": 'canvas.height = 100\nball = [{ image = "flags/*.svg" }]',
      "scenes/flags/one.svg": GREEN,
    }),
  );
  const tab = await opened(context, host.address, { height: 1500 });
  await expectLesson(tab);
  const inside = (id, selector) => `$('#${id}').shadowRoot.querySelector('${selector}')`;
  await tab.expect(`${inside("third", "#error")}.textContent.includes('gone.toml gives 404') && ${inside("second", "#picture")}.width > 600`);
  await tab.page.click("#second >>> #picture");
  await tab.press("ArrowRight");
  await tab.expect(`${inside("second", "#frame")}.textContent == 1 && $('#play').textContent == 'Pause'`);
  await tab.photograph("embed");
});

test("a stranger's scene fetches nothing beyond its own folder, and its errors stay text", async context => {
  const other = await serve(folderWith({ "x.svg": GREEN }));
  const names = [`${other.address}x.svg`, `${other.address.slice(5)}x.svg`, "../x.svg", "/site/x.svg", "..\\x.svg", "%2e%2e/x.svg", MARKUP];
  const text = `${names.map(name => `[[ball]]\nimage = '${name}'\n`).join("")}[[ball]]\nimage = "outside.svg"`;
  const outside = `<svg viewBox="0 0 1 1"><image href="${other.address}x.svg" width="1" height="1"/></svg>`;
  const page = `<script src="${site.address}carom.js"></script><carom-scene src="scenes/a.toml"></carom-scene>`;
  const host = await serve(folderWith({ "index.html": page, "x.svg": GREEN, "scenes/a.toml": text, "scenes/outside.svg": outside }));
  const link = `${site.address}#scene=${fragmentFor(text, { files: { "a.toml": { text }, "outside.svg": { text: outside } } })}`;
  for (const address of [host.address, link]) {
    const tab = await opened(context, address);
    await tab.expect("$('#error').textContent.includes('<img src=x') && $('#busy').hidden && document.title != '666'");
  }
  assert.deepEqual(other.log, []);
  assert.deepEqual(host.log.map(({ path }) => path).filter(path => !/^\/site\/(scenes\/|index)|favicon/.test(path)), []);
});

test("a link may end in a full stop, and its viewer goes back to the values that it was shared with", async context => {
  const text = "vars.girth = 10\ncontrols.girth = { min = 10, max = 50, step = 10 }\nball = [{ radius = 'girth' }]";
  const tab = await opened(context, `${site.address}#scene=${fragmentFor(text, { vars: { girth: "30" } })}.`, { width: 375, height: 667 });
  await tab.expect("$('#var-girth').value == 30 && !$('.tried') && $('#var-girth').getBoundingClientRect().bottom < 667");
  await tab.page.focus("#var-girth");
  await tab.press("ArrowRight");
  await tab.expect("$('#vars .tried')");
  await tab.photograph("player-phone");
  await tab.page.click("#vars .reset");
  await tab.expect("$('#command').textContent.endsWith('girth=30') && !$('.tried')");
});

test("a link that was cut short says so", async context => {
  const tab = await opened(context, `${site.address}#scene=${fragmentFor(LESSON).slice(0, 60)}`);
  await tab.expect("$('#error').textContent.includes('cut short')");
});

test("a scene that runs away is stopped while the page stays alive, and an edit never waits for one", async context => {
  const endless = "time.frames = 1000000\nball = [{ count = 3000, radius = 2, speed = 3000 }]\nrule = [{ on = 'time', at = 19999, stop = 0 }]\n";
  const viewer = await opened(context, `${site.address}#scene=${fragmentFor(endless)}`);
  await viewer.expect("$('#busy').textContent.startsWith('Simulating')");
  await viewer.page.click("#play");
  await viewer.expect("$('#play').textContent == 'Play'");
  await viewer.expect("$('#error').textContent.includes('was stopped')", 60);
  await viewer.photograph("player-stopped");
  await viewer.page.click("#resume");
  await viewer.expect("$('#error').hidden && $('#busy').textContent.startsWith('Simulating')");
  await viewer.page.goto("about:blank");

  // A film runs such a shot while it loads, so there the engine does not answer at all.
  const files = { "a.toml": { text: "shot = [{ file = 'b.toml' }]" }, "b.toml": { text: endless } };
  const author = await opened(context, `${site.address}#edit=${fragmentFor("", { files })}`);
  await author.expect("$('#busy').textContent == 'Loading…' && $('.cm-content').innerText.length > 1");
  await author.page.focus(".cm-content");
  await author.press("Control+a");
  await author.paste("canvas.background = 'blue'\nball = [{ position = [20, 20] }]");
  await author.expect("$('#frame').textContent > 5", 15);
  await author.expectColor([0, 0, 255]);
});
