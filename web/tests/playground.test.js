// Starting, writing, watching, bringing files and keeping work.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";

import { ROOT, SITE, folderWith, fragmentFor, isFirefox, launch, nativeFrame, openTab, serve } from "./support.js";

const browser = await launch();
const site = await serve(SITE);
after(() => browser.close());

const STILL = "[[ball]]\nposition = [300, 200]\nradius = 80\ncolor = \"red\"\n";
const TEXT = "$('.cm-content').innerText";
const square = color => `<svg viewBox="0 0 1 1"><rect width="1" height="1" fill="${color}"/></svg>`;

async function editing(context, text, options) {
  const tab = await openTab(browser, `${site.address}#edit=${fragmentFor(text)}`, options);
  context.after(() => (assert.deepEqual(tab.errors, []), tab.close()));
  await tab.expect(`${TEXT}.length > 1`);
  return tab;
}

async function typeAtEnd(tab, text) {
  await tab.page.focus(".cm-content");
  await tab.press("Control+End");
  await tab.page.keyboard.type(text);
  await tab.expect("$('#saved').ariaBusy == 'false'");
}

test("it opens on an example that plays, has a gallery with pictures, and loads nothing from elsewhere", async () => {
  const tab = await openTab(browser, site.address);
  await tab.expect("$('#title').textContent == 'ring-escape' && $('#frame').textContent > 120 && $('#mute').textContent == 'Unmute'");
  await tab.photograph("playground");
  await tab.page.click("#open-gallery");
  const count = fs.readFileSync(path.join(ROOT, "scenes/examples.json"), "utf8").match(/"name"/g).length;
  await tab.expect(`document.querySelectorAll('.example').length == ${count} && $('.example img').naturalWidth > 100`);
  await tab.photograph("playground-gallery");
  // A film, with files and parts in other folders.
  await tab.page.click("[href='#example=tournament']");
  await tab.expect("$('#solver').textContent == '· film' && $('#frame').textContent > 10 && $('#files').children.length == 8");
  await tab.goDark();
  await tab.photograph("playground-dark");
  assert.deepEqual(tab.requests.filter(address => !address.startsWith(site.address) && !/^(blob|data):/.test(address)), []);
  assert.deepEqual(tab.errors, []);
  await tab.close();
});

test("an edit shows at the same frame, and an error is underlined while the last picture stays", async context => {
  const tab = await editing(context, STILL);
  await tab.seek(37);
  await tab.expectColor([255, 0, 0]);
  await typeAtEnd(tab, "# é𝄞\nopacity = 0");
  await tab.expectColor([255, 255, 255]);
  await tab.press("Escape", "Enter");
  await tab.paste('outline = { color = "𝄞", widht = 2 }');
  await tab.expect("[...document.querySelectorAll('.cm-lintRange-error')].some(mark => mark.textContent == 'widht')");
  await tab.expect("/Line 7.*did you mean width/.test($('#problems').textContent) && $('#frame').textContent == 37 && $('#error').hidden");
  await tab.photograph("playground-error");
  await tab.page.click("#problems li:last-child button");
  await tab.expect("getSelection().toString() == 'widht'");
});

test("keys, tables and values are completed from the schema, with its help", async context => {
  const tab = await editing(context, STILL);
  const options = "[...document.querySelectorAll('.cm-completionLabel')].map(label => label.textContent)";
  await typeAtEnd(tab, "restit");
  await tab.expect(`${options} == 'restitution' && $('.cm-completionInfo').textContent.length > 20`);
  await tab.photograph("playground-completion");
  await tab.page.click(".cm-completionLabel");
  await tab.page.keyboard.type("1\noutline = { wid");
  await tab.expect(`${options} == 'width' && ${TEXT}.includes('restitution = 1')`);
  await tab.press("Escape");
  await typeAtEnd(tab, "\n[wor");
  await tab.expect(`${options} == 'world'`);
  await tab.page.click(".cm-completionLabel");
  await typeAtEnd(tab, '\nsolver = "gr');
  await tab.expect(`${options} == 'grains'`);
  await tab.page.click(".cm-completionLabel");
  await tab.expect(`${TEXT}.endsWith('[world]\\nsolver = "grains"')`);
  await tab.page.hover(".tok-propertyName");
  await tab.expect("$('.cm-tooltip-hover').textContent.includes('centre')");
});

test("the player has the program's pixels, with the seed and the vars that are tried, and inspects a body", async context => {
  const text = "canvas.clear = 0.1\nvars.girth = 12\nball = [{ name = 'big', position = [300, 200], radius = 60, mass = 1e9 }, { count = 9, radius = 'girth', speed = 300 }]";
  const tab = await editing(context, text);
  await tab.seek(150);
  await tab.page.click("#next-seed");
  await tab.page.click("#var-girth", { count: 3 });
  await tab.page.keyboard.type("20\n");
  await tab.expect("$('#command').textContent == 'carom render a.toml --seed 1 --set vars.girth=20'");
  const scale = await tab.read("$('#scale').textContent.replace('· scale ', '') || '1'");
  const expected = nativeFrame(folderWith({ "a.toml": text }), 150, "--seed", "1", "--set", "vars.girth=20", "--scale", scale);
  const pixels = "$('#picture').getContext('2d').getImageData(0, 0, $('#picture').width, $('#picture').height).data";
  await tab.expect(`btoa(Array.from(${pixels}, byte => String.fromCharCode(byte)).join('')) == '${expected.toString("base64")}'`);
  await tab.page.click("#picture");
  await tab.expect("$('#body').textContent.startsWith('tablebigid0') && !$('#halo').hidden");
  await tab.expect("new Set(new Uint32Array($('#marks').getContext('2d').getImageData(0, 0, 999, 30).data.buffer)).size > 2");
});

test("an edit to a var or to its control ends the value that was tried, and a scene can be renamed", async context => {
  const text = "vars = { pull = 1, icy = false }\nball = [{ radius = '9 + pull + icy' }]\n[controls]\npull = { choices = [1, 9], names = ['Moon', 'Earth'] }\nicy = {}";
  const tab = await editing(context, text);
  await tab.expect("$('#var-pull').textContent == 'MoonEarth'");
  await tab.page.select("#var-pull", "9");
  await tab.page.click("#var-icy");
  for (const [edited, flags] of [
    [text, " --set vars.pull=9 --set vars.icy=true"],
    [text.replace("icy = {}", ""), " --set vars.pull=9"],
    [text.replace("pull = 1", "pull = 2"), ""],
  ]) {
    await tab.page.focus(".cm-content");
    await tab.press("Control+a");
    await tab.paste(edited);
    await tab.expect(`$('#command').textContent == 'carom render a.toml${flags}'`);
  }
  await tab.page.click("#rename");
  await tab.expect("$('#title').textContent == 'My lesson' && $('#name').textContent == 'My lesson.toml'");
});

test("sound plays once it is asked for", { skip: isFirefox && "Firefox needs a sound card" }, async context => {
  const tab = await editing(context, `${STILL}[[rule]]\non = "time"\nevery = 0.2\nplay = "C4"`);
  await tab.read("AudioContext.prototype.createBuffer = (make => function (...inputs) { return (window.buffer = make.apply(this, inputs)); })(AudioContext.prototype.createBuffer)");
  await tab.expect("!$('#mute').hidden");
  await tab.page.click("#mute");
  await tab.expect("window.buffer?.getChannelData(0).some(sample => sample > 0.02)");
});

test("dropped files go where the scene names them, and a dropped scene opens", async context => {
  const tab = await editing(context, `${STILL}image = "flags/Blue.svg"`);
  await tab.expect("$('#problems').textContent.includes('cannot use the picture')");
  const before = site.log.length;
  await tab.drop({ "blue.svg": square("blue") });
  await tab.expectColor([0, 0, 255]);
  await tab.expect("$('#files').textContent == 'a.tomlflags/Blue.svg' && $('#problems').textContent == ''");

  const scenes = name => fs.readFileSync(path.join(ROOT, "scenes", name));
  const font = fs.readFileSync("/usr/share/fonts/truetype/dejavu/DejaVuSerif.ttf");
  const text = "\ufeffball = [{ data = 'rows.csv', position = [300, 200], radius = 80, color = '{data.paint}' }]\r\ntext = [{ text = 'Hi', font = 'serif.ttf', position = [50, 50] }]\r\nrule = [{ with = 'wall', play = { midi = 'tune.mid' } }]";
  await tab.drop({ "mine.toml": text, "rows.csv": "paint\nlime\n", "serif.ttf": font, "tune.mid": scenes("melody.mid") });
  await tab.expectColor([0, 255, 0]);
  await tab.expect("$('#title').textContent == 'mine' && !$('#problems .error') && !$('#mute').hidden");
  assert.deepEqual(site.log.slice(before).filter(({ path }) => !/assets|schema|icon/.test(path)), []);
});

test("work survives a reload, choosing an example, and a second tab", async context => {
  const tab = await editing(context, STILL);
  await tab.drop({ "green.svg": square("lime") });
  await typeAtEnd(tab, 'image = "green.svg');
  await tab.expectColor([0, 255, 0]);
  await tab.page.reload();
  await tab.expectColor([0, 255, 0]);

  await tab.page.click("#open-gallery");
  await tab.expect("$('.example')");
  await tab.page.click("[href='#example=gravity']");
  await tab.expect("$('#title').textContent == 'gravity' && $('#files').textContent == 'gravity.toml'");
  await tab.page.click("#open-gallery");
  await tab.expect("$('#gallery').open && $('#drafts').children.length == 1");
  await tab.page.click("#drafts a");
  await tab.expectColor([0, 255, 0]);

  const other = await openTab(browser, site.address, { context: tab.page.browserContext() });
  await other.expect(`${TEXT}.includes('green.svg')`);
  await typeAtEnd(other, "\n# second");
  await tab.page.bringToFront();
  const address = await tab.read("location.hash");
  await typeAtEnd(tab, "\n# first");
  await tab.expect(`location.hash != '${address}'`);
  for (const [one, word] of [[tab, "first"], [other, "second"]]) {
    await one.page.bringToFront();
    await one.page.reload();
    await one.expect(`${TEXT}.endsWith('# ${word}')`);
  }
});

test("all of it can be reached by keyboard, and the editor's keys are its own", async context => {
  const tab = await editing(context, STILL);
  await tab.expect("$('#frame').textContent > 0");
  const reached = [];
  for (let count = 0; count < 24; count++) {
    await tab.press("Tab");
    reached.push(await tab.read("document.activeElement.id || document.activeElement.className"));
  }
  for (const id of ["open-gallery", "open-share", "open-export", "add-files", "cm-content", "seed", "play", "scrub"]) {
    assert(reached.some(name => name.includes(id)), `${id} in ${reached}`);
  }
  await typeAtEnd(tab, "# m m");
  await tab.expect(`${TEXT}.endsWith('# m m') && $('#play').textContent == 'Pause'`);
  await tab.page.focus("#scrub");
  await tab.press("Home", "ArrowRight", "Shift+ArrowRight");
  await tab.expect("$('#frame').textContent == 11");
});

test("on a phone it fits, with the picture above the text", async () => {
  const tab = await openTab(browser, `${site.address}#example=incline`, { width: 390, height: 760 });
  const box = selector => `$('${selector}').getBoundingClientRect()`;
  const fits = `document.documentElement.scrollWidth <= 390 && ${box("#open-export")}.right <= 390`;
  await tab.expect(`$('#frame').textContent > 40 && ${fits} && ${box("#picture")}.height > 150 && ${box("#picture")}.bottom < ${box(".cm-editor")}.top`);
  await tab.photograph("playground-phone");
  await tab.page.click("[value=watch]");
  await tab.goDark();
  await tab.expect(`${fits} && ${box("#play")}.height >= 44 && ${box("#scrub")}.bottom < 760`);
  await tab.photograph("playground-phone-watch");
  await tab.page.click("#open-export");
  await tab.expect(`${box("#export-save")}.height >= 44 && ${box("#export-save")}.bottom <= 760`);
  await tab.photograph("playground-phone-export");
  await tab.close();
});
