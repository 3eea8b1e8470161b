// <carom-scene>: a player for any page. Its script holds the engine, so that it is the only file that a page needs.
import baseStyle from "../../../src/pages/base.css";
import playerStyle from "../../../src/pages/player/player.css";
import markup from "../../../src/pages/player/player.html";
import { Player } from "../../../src/pages/player/player.js";
import { WorkerBackend } from "../engine/backend.ts";
import { compileEngine } from "../engine/unpacking.ts";
import { fromBase64, fromJson, titleOf } from "../project.ts";
import ownStyle from "./style.css";
import { playFrom } from "./fetching.ts";

const style = new CSSStyleSheet();
style.replaceSync(baseStyle + playerStyle + ownStyle);

let module: Promise<WebAssembly.Module> | undefined;

class CaromScene extends HTMLElement {
  static observedAttributes = ["src"];
  #root = this.attachShadow({ mode: "open" });
  #player: Player | null = null;
  #backend: WorkerBackend | null = null;
  /** A scene works only while it can be seen, so that a page may have many. */
  #observer = new IntersectionObserver(entries => (entries[entries.length - 1].isIntersecting ? this.#play() : this.#player?.stop()));

  connectedCallback(): void {
    this.#observer.observe(this);
  }

  disconnectedCallback(): void {
    this.#observer.disconnect();
    this.#player?.stop();
    this.#backend?.fail("");
  }

  attributeChangedCallback(): void {
    if (this.#backend) this.#open(this.#backend);
  }

  constructor() {
    super();
    this.#root.adoptedStyleSheets = [style];
    this.#root.innerHTML = markup;
  }

  #play(): void {
    module ??= compileEngine(new Blob([fromBase64(ENGINE)]).stream());
    const backend = (this.#backend ??= new WorkerBackend(module, true));
    const isWholePage = this.hasAttribute("page");
    const isPlaying = !this.hasAttribute("paused") && !matchMedia("(prefers-reduced-motion)").matches;
    this.#player ??= new Player(this.#root, backend, {
      keys: this.#root,
      saved: { isPlaying, isMuted: !isWholePage },
      isForViewer: true,
      mayGrow: true,
    });
    if (!backend.project) this.#open(backend);
    if (isWholePage) this.#root.getElementById("player")?.focus();
    this.#player.start();
  }

  async #open(backend: WorkerBackend): Promise<void> {
    const source = this.getAttribute("src");
    const held = this.querySelector("script[type='application/json']")?.textContent;
    this.#player?.rewind();
    try {
      if (source !== null) {
        await playFrom(new URL(source, document.baseURI), this.getAttribute("files") ?? "", backend);
      } else if (held) {
        const project = fromJson(held);
        if (this.hasAttribute("page")) document.title = titleOf(project);
        backend.open(project);
      } else {
        backend.fail('<carom-scene> needs a scene, as in src="a.toml"');
      }
    } catch (error) {
      backend.fail(`cannot open the scene: ${(error as Error).message}`);
    }
  }
}

if (!customElements.get("carom-scene")) customElements.define("carom-scene", CaromScene);
