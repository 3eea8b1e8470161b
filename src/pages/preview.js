"use strict";
const part = id => document.getElementById(id);
const pause = milliseconds => new Promise(done => setTimeout(done, milliseconds));
let state = { version: "", scene: null, error: null };
// Why a frame could not be drawn, or the server not reached.
let trouble = null;
let isPlaying = true;
// In frames; fractional while playing.
let position = 0;
// The version and frame that were last asked for.
let requested = "";

function showText(id, text) {
  part(id).textContent = text ?? "";
  part(id).hidden = !text;
}

function setTrouble(text) {
  trouble = text;
  showText("error", state.error ?? trouble);
}

function setPlaying(value) {
  isPlaying = value;
  position = value ? position : Number(part("frame").textContent);
  part("play").textContent = value ? "Pause" : "Play";
}

function seek(frame) {
  setPlaying(false);
  position = Math.max(0, Math.min((state.scene?.frames ?? 1) - 1, frame));
}

const step = frames => seek((isPlaying ? Number(part("frame").textContent) : position) + frames);

// The server answers once the scene has changed.
async function follow() {
  for (;;) {
    try {
      const next = await (await fetch("/state?after=" + state.version)).json();
      if (next.version === state.version) continue;
      state = next;
      document.title = part("name").textContent = state.name;
      setTrouble(null);
      if (!state.scene) continue;
      part("scrub").max = part("last").textContent = state.scene.frames - 1;
      part("seed").textContent = state.scene.seed;
      part("solver").textContent = state.scene.solver;
      showText("warnings", state.scene.warnings);
      position = Math.min(position, state.scene.frames - 1);
    } catch {
      state = { ...state, version: "" };
      setTrouble("The preview has stopped. Start it again with `carom preview`.");
      await pause(500);
    }
  }
}

async function show(frame) {
  const { version, scene } = state;
  const response = await fetch("/frame/" + frame);
  if (response.status === 500) return setTrouble(await response.text());
  if (!response.ok) return;
  const bitmap = await createImageBitmap(await response.blob(), { colorSpaceConversion: "none" });
  const canvas = part("picture");
  [canvas.width, canvas.height] = [bitmap.width, bitmap.height];
  canvas.getContext("2d").drawImage(bitmap, 0, 0);
  bitmap.close();
  if (version === state.version) setTrouble(null);
  part("frame").textContent = frame;
  part("time").textContent = (frame / scene.fps).toFixed(2);
  if (Math.floor(position) === frame) part("scrub").value = frame;
}

// One frame is on its way at a time. Frames are skipped to keep the scene's speed; a scene that is too heavy even
// for that plays slower.
async function play() {
  for (let last = performance.now(); ; ) {
    const now = performance.now();
    if (state.scene && isPlaying && !trouble) {
      position = (position + (Math.min(now - last, 250) / 1000) * state.scene.fps) % state.scene.frames;
    }
    last = now;
    const wanted = state.version + "/" + Math.floor(position);
    if (state.scene && state.version && wanted !== requested && !(document.hidden && isPlaying)) {
      requested = wanted;
      await show(Math.floor(position)).catch(() => pause(100));
    } else {
      await pause(4);
    }
  }
}

part("play").addEventListener("click", () => setPlaying(!isPlaying));
part("back").addEventListener("click", () => step(-1));
part("next").addEventListener("click", () => step(1));
part("scrub").addEventListener("input", event => seek(Number(event.target.value)));
addEventListener("keydown", event => {
  const stride = event.shiftKey ? 10 : 1;
  const action = {
    " ": () => setPlaying(!isPlaying),
    ArrowLeft: () => step(-stride),
    ArrowRight: () => step(stride),
    Home: () => seek(0),
    End: () => seek(Infinity),
  }[event.key];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});
follow();
play();
