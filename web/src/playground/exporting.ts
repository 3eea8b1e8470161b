// The dialog in which a visitor chooses what to take away.
import { element } from "../../../src/pages/player/parts.js";
import { Engine } from "../engine/engine.ts";
import type { Project } from "../project.ts";
import { type Format, type Order, clipFile, pageFile, sceneFile } from "./formats.ts";
import { dialog, formatSize, parts } from "./page.ts";

/** What there is to export. Of a scene that is wrong, there are only its files. */
export interface Offer {
  whole: Project;
  playing: Omit<Order, "scale"> | null;
  module: Promise<WebAssembly.Module>;
}

const SCALES = [0.25, 0.5, 1, 2];
/** A GIF is offered at no more pixels than this at first, since a larger one is slow to make and too heavy to post. */
const GIF_PIXELS = 600_000;

const form = parts.typed("export-form", HTMLFormElement);
const sizes = parts.typed("export-size", HTMLSelectElement);
const progress = parts.typed("export-progress", HTMLProgressElement);
const choices = [...form.querySelectorAll<HTMLInputElement>("[name=format]")];
const chosen = (): Format => choices.find(choice => choice.checked)?.value as Format;

let offer: Offer | null = null;
let engine: Engine | null = null;

export function save(file: File): void {
  const href = URL.createObjectURL(file);
  element("a", { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function showExport(next: Offer): Promise<void> {
  offer = next;
  const scene = next.playing?.scene;
  const sizeAt = (scale: number): string => `${Math.round((scene?.width ?? 0) * scale)} × ${Math.round((scene?.height ?? 0) * scale)}`;
  sizes.replaceChildren(...SCALES.map(scale => new Option(sizeAt(scale), String(scale))));
  for (const choice of choices) choice.disabled = !scene && choice.value !== "scene";
  parts.showText("export-news", scene ? "" : "The scene has an error, so only its files can be saved.");
  chooseSize();
  dialog("export").showModal();
  await checkEncoders();
}

/** The size that suits the chosen format. */
function chooseSize(): void {
  const { width = 0, height = 0 } = offer?.playing?.scene ?? {};
  const fitting = SCALES.filter(scale => scale <= 1 && (chosen() !== "gif" || width * height * scale ** 2 <= GIF_PIXELS));
  sizes.value = String(fitting.at(-1) ?? SCALES[0]);
  parts.get("export-size-row").hidden = ["html", "scene"].includes(chosen());
}

/** A video that the browser cannot encode at this size is not offered, and the next format that it can make is chosen. */
async function checkEncoders(): Promise<void> {
  const scene = offer?.playing?.scene;
  const scale = Number(sizes.value);
  for (const container of ["mp4", "webm"] as const) {
    const choice = choices.find(({ value }) => value === container);
    if (!scene || !choice) continue;
    const clip = { ...scene, frames: 0, width: Math.round(scene.width * scale), height: Math.round(scene.height * scale) };
    const codecs = await (await import("./video.ts")).codecsFor(container, clip);
    const isUnusual = container === "mp4" && codecs?.audio === "opus";
    choice.disabled = !codecs;
    parts.showText(`${container}-note`, !codecs ? "This browser has no encoder for it." : isUnusual ? "This browser gives it Opus sound, which some apps do not play." : "");
  }
  if (choices.some(choice => choice.checked && choice.disabled)) choices.find(choice => !choice.disabled)?.click();
}

async function make(format: Format, { whole, playing, module }: Offer): Promise<File> {
  if (format === "scene" || !playing) return sceneFile(whole);
  if (format === "html") return pageFile(playing.project);
  const own = (engine = new Engine(module));
  own.onProgress = frames => (progress.value = frames / (playing.scene.frames ?? Infinity));
  return clipFile(format, { ...playing, scale: Number(sizes.value) }, own).finally(() => own.end("it is done"));
}

function showWorking(isWorking: boolean): void {
  parts.typed("export-choices", HTMLFieldSetElement).disabled = isWorking;
  parts.get("export-save").textContent = isWorking ? "Cancel" : "Save";
  progress.hidden = !isWorking;
  progress.removeAttribute("value");
}

const cancel = (): void => engine?.end("it was cancelled");

form.addEventListener("change", event => {
  if (event.target !== sizes) chooseSize();
  checkEncoders();
});
form.addEventListener("submit", async event => {
  event.preventDefault();
  if (!progress.hidden || !offer) return cancel();
  showWorking(true);
  parts.showText("export-news", "");
  try {
    const file = await make(chosen(), offer);
    save(file);
    parts.showText("export-news", `Saved ${file.name}, ${formatSize(file.size)}.`);
  } catch (error) {
    parts.showText("export-news", `Not saved: ${(error as Error).message}`);
  }
  showWorking(false);
});
dialog("export").addEventListener("close", cancel);
