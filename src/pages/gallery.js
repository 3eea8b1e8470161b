// Pauses and plays the gallery's animations, and their sound. A GIF cannot be stopped, so a still of the scene takes its place.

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
    if (!plays) stage.parentElement?.querySelector("audio")?.pause();
  }
  forAll.textContent = stages.some(isPlaying) ? "Pause all" : "Play all";
}

for (const stage of stages) stage.querySelector("button")?.addEventListener("click", () => setPlaying([stage], !isPlaying(stage)));
for (const stage of stages) {
  const sound = stage.parentElement?.querySelector("audio");
  const button = stage.parentElement?.querySelector(".listen");
  const picture = stage.querySelector("img");
  if (!sound || !button || !picture) continue;
  const address = picture.src;
  button.addEventListener("click", () => {
    if (!sound.paused) return sound.pause();
    for (const other of document.querySelectorAll("audio")) other.pause();
    sound.currentTime = 0;
    sound.play().catch(() => sound.pause());
  });
  sound.addEventListener("playing", () => {
    // A GIF starts again only from a new address.
    picture.src = `${address}?${Date.now()}`;
    setPlaying([stage], true);
    button.textContent = "Stop the sound";
  });
  sound.addEventListener("pause", () => (button.textContent = "Play with sound"));
}
forAll.addEventListener("click", () => setPlaying(stages, !stages.some(isPlaying)));
calm.addEventListener("change", () => setPlaying(stages, !calm.matches));
setPlaying(stages, !calm.matches);
