"use strict";
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const page = document.body.dataset;
// 0 fits each picture to its pane; the rest are whole multiples, so every pixel stays a crisp square.
const ZOOMS = [0, 1, 2, 4, 8, 16];
let zoom = 0;
let blinker;

function flip() {
  page.shown = page.shown === "expected" ? "actual" : "expected";
}

function setMode(mode) {
  page.mode = mode;
  for (const button of all("button[data-mode]")) button.setAttribute("aria-pressed", button.dataset.mode === mode);
  clearInterval(blinker);
  if (mode === "blink") blinker = setInterval(flip, 600);
}

function zoomBy(steps) {
  zoom = Math.max(0, Math.min(ZOOMS.length - 1, zoom + steps));
  const factor = ZOOMS[zoom];
  document.body.toggleAttribute("data-zoom", factor > 0);
  document.getElementById("zoom").textContent = factor ? factor + "×" : "fit";
  for (const pane of all(".pane")) {
    const picture = pane.firstElementChild;
    const across = (pane.scrollLeft + pane.clientWidth / 2) / pane.scrollWidth;
    const down = (pane.scrollTop + pane.clientHeight / 2) / pane.scrollHeight;
    picture.style.width = factor ? picture.naturalWidth * factor + "px" : "";
    pane.scrollTo(across * pane.scrollWidth - pane.clientWidth / 2, down * pane.scrollHeight - pane.clientHeight / 2);
  }
}

function moveScene(steps) {
  const scenes = all("section");
  const next = scenes[scenes.indexOf(document.activeElement.closest("section")) + steps];
  next?.focus();
  next?.scrollIntoView();
}

for (const frame of all(".frame")) {
  frame.querySelector(".swipe")?.addEventListener("input", event => frame.style.setProperty("--swipe", event.target.value + "%"));
  const panes = all(".pane", frame);
  for (const pane of panes) {
    pane.addEventListener("scroll", () => panes.forEach(other => other !== pane && other.scrollTo(pane.scrollLeft, pane.scrollTop)));
  }
}
for (const button of all("button[data-mode]")) button.addEventListener("click", () => setMode(button.dataset.mode));
document.getElementById("in").addEventListener("click", () => zoomBy(1));
document.getElementById("out").addEventListener("click", () => zoomBy(-1));

const KEYS = {
  1: () => setMode("side"),
  2: () => setMode("swipe"),
  3: () => setMode("blink"),
  "+": () => zoomBy(1),
  "=": () => zoomBy(1),
  "-": () => zoomBy(-1),
  j: () => moveScene(1),
  k: () => moveScene(-1),
  b: () => { setMode("blink"); clearInterval(blinker); flip(); },
};
addEventListener("keydown", event => event.ctrlKey || event.metaKey || event.altKey || KEYS[event.key]?.());
