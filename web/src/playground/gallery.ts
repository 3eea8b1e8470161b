// The dialog in which a visitor picks an example, or a scene of their own.
import { element, withCode } from "../../../src/pages/player/parts.js";
import { titleOf } from "../project.ts";
import { type Summary, listDrafts, removeDraft } from "./drafts.ts";
import { type Example, exampleGroups } from "./examples.ts";
import { dialog, parts } from "./page.ts";

function card({ name, summary }: Example): HTMLElement {
  const picture = element("img", { src: `pictures/${name}.png`, alt: "", loading: "lazy" });
  return element("a", { className: "example", href: `#example=${name}` }, picture, element("b", {}, name), element("span", {}, ...withCode(summary)));
}

function row(draft: Summary): HTMLElement {
  const title = titleOf(draft);
  const when = new Date(draft.saved).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const link = element("a", { href: `#draft=${draft.id}` }, element("b", {}, title), element("span", { className: "faint" }, when));
  const remove = element("button", { ariaLabel: `Delete ${title}` }, "Delete");
  remove.addEventListener("click", async () => {
    if (confirm(`Delete ${title}, from ${when}? It cannot be brought back.`)) await removeDraft(draft).then(showDrafts);
  });
  return element("li", {}, link, remove);
}

async function showDrafts(): Promise<void> {
  const drafts = await listDrafts().catch(() => []);
  parts.get("drafts").replaceChildren(...drafts.map(row));
  parts.get("own-scenes").hidden = drafts.length === 0;
}

export async function showGallery(): Promise<void> {
  await showDrafts();
  dialog("gallery").showModal();
  if (parts.get("examples").hasChildNodes()) return;
  const sections = (await exampleGroups()).map(({ heading, examples }) =>
    element("section", {}, element("h3", {}, heading), element("div", { className: "cards" }, ...examples.map(card))),
  );
  parts.get("examples").replaceChildren(...sections);
}

dialog("gallery").addEventListener("click", event => {
  if (event.target instanceof Element && event.target.closest("a")) dialog("gallery").close();
});
