// Pauses and plays the gallery's animations. A GIF cannot be stopped, so a still of the scene takes its place.

const stages = [...document.querySelectorAll(".stage")].filter(stage => stage.querySelector("source"));
const forAll = /** @type {HTMLButtonElement} */ (document.getElementById("all"));
const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** @type {(stage: Element) => boolean} */
const isPlaying = stage => stage.querySelector("source")?.media === "not all";

/** @type {(changed: Element[], plays: boolean) => void} */
function setPlaying(changed, plays) {
  for (const stage of changed) {
    stage.querySelector("source")?.setAttribute("media", plays ? "not all" : "all");
    stage.querySelector("button")?.replaceChildren(plays ? "Pause" : "Play");
  }
  forAll.textContent = stages.some(isPlaying) ? "Pause all" : "Play all";
}

for (const stage of stages) stage.querySelector("button")?.addEventListener("click", () => setPlaying([stage], !isPlaying(stage)));
forAll.addEventListener("click", () => setPlaying(stages, !stages.some(isPlaying)));
calm.addEventListener("change", () => setPlaying(stages, !calm.matches));
setPlaying(stages, !calm.matches);
