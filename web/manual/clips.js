// Plays each clip of the manual while it is in sight, unless the reader has asked for less motion or has paused it.

/** @type {WeakSet<Element>} */
const pausedByReader = new WeakSet();

/** @param {IntersectionObserverEntry} entry */
function follow({ target, isIntersecting }) {
  if (!(target instanceof HTMLVideoElement)) return;
  if (isIntersecting && !pausedByReader.has(target)) {
    // A browser may refuse, and the clip then keeps its picture and its button.
    target.play().catch(() => {});
  } else if (!isIntersecting && target.played.length > 0) {
    if (target.paused) pausedByReader.add(target);
    else pausedByReader.delete(target);
    target.pause();
  }
}

if (!matchMedia("(prefers-reduced-motion: reduce)").matches) {
  const observer = new IntersectionObserver(entries => entries.forEach(follow));
  document.querySelectorAll(".scene video").forEach(video => observer.observe(video));
}
