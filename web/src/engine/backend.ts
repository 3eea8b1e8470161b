// The player's back end in a browser: it keeps the engine at work on a project, and stops a scene that runs away.
import type { Backend, Bin, Body, Change, Drawn, Pick, Scene, State, Var, Wanted } from "../../../src/pages/player/backend.js";
import { sleep } from "../../../src/pages/player/parts.js";
import type { Project } from "../project.ts";
import { Ended, Engine } from "./engine.ts";
import type { Loaded } from "./worker.ts";

/** The engine looks ahead for this long at a time, so that a picture never waits much, ms. */
const SLICE = 4;
/** An edit waits this long for an engine that is busy with the version before, and then takes a new one, ms. */
const PATIENCE = 300;
/** A scene has run away if this much work brings no further second of its clip, ms. */
const LIMIT = 20_000;
/** After that much work in all, the engine keeps only so many seconds ahead of the picture. */
const LEAD = 10;
const RUNAWAY = `The scene was stopped: it took more than ${LIMIT / 1000} seconds to simulate a little more of it.`;

export class WorkerBackend implements Backend {
  state: State | null = null;
  stop: Backend["stop"] = null;
  project: Project | null = null;
  /** The outcome of the latest load of this scene. */
  loaded: Loaded | null = null;
  onLoad: (loaded: Loaded, project: Project) => void = () => {};
  /** Called when a viewer tries a value. */
  onTrial: (project: Project) => void = () => {};

  #module: Promise<WebAssembly.Module>;
  #engine: Engine;
  #isForViewer: boolean;
  /** For a viewer: the values that the scene was shared with, which stand in place of its own. */
  #sharedVars = new Map<string, string>();
  /** Those of the last version that had no error. */
  #goodVars: Var[] = [];
  #isLoading = false;
  #versions = 0;
  #isLimited = true;
  #lastFrameWanted = 0;
  /** Ends the wait of `#lookAhead`. */
  #wake = (): void => {};

  constructor(module: Promise<WebAssembly.Module>, isForViewer: boolean) {
    this.#module = module;
    this.#isForViewer = isForViewer;
    this.#engine = new Engine(module);
  }

  /** Shows another scene, with nothing left of the last. */
  open(project: Project): void {
    if (this.project) this.#engine.end("another scene was opened");
    this.state = this.loaded = null;
    this.#isLimited = true;
    this.#goodVars = [];
    this.#sharedVars = new Map(this.#isForViewer ? Object.entries(project.vars) : []);
    this.update(project);
  }

  /** Shows another version of the scene. If it is wrong, the last good one stays. */
  update(project: Project): void {
    this.project = project;
    this.stop = null;
    if (this.state) this.state = { ...this.state, isLoading: true };
    this.#abandonIfBusy(this.#engine);
    if (!this.#isLoading) this.#loadLatest();
  }

  /** Says why there is no scene to show. */
  fail(message: string): void {
    this.#engine.end(message);
    this.project = this.state = this.loaded = null;
    this.stop = { message };
  }

  async picture({ frame, scale }: Wanted, isQuick: boolean, signal: AbortSignal): Promise<Drawn | { failure: string } | null> {
    const engine = this.#engine;
    this.#lastFrameWanted = frame;
    try {
      while (!signal.aborted && !this.stop) {
        const answer = await this.#watched(engine, engine.call("picture", frame, scale, isQuick));
        this.#wake();
        if (answer !== "later") return answer;
      }
    } catch (error) {
      if (!(error instanceof Ended)) return { failure: (error as Error).message };
      this.#wake();
    }
    return null;
  }

  timeline(): Promise<{ bins: Bin[] } | null> {
    return this.#engine.call("timeline");
  }

  sound(second: number): Promise<ArrayBuffer> {
    return this.#engine.call("sound", second);
  }

  body(frame: number, pick: Pick): Promise<Body | null> {
    return this.#engine.call("body", frame, pick);
  }

  async tryValue({ var: name, value }: Change): Promise<string> {
    if (!this.project) return "";
    let { seed, vars } = this.project;
    if (name !== undefined) {
      const others = Object.entries(vars).filter(([other]) => other !== name);
      const text = value ?? this.#sharedVars.get(name);
      vars = Object.fromEntries(text === undefined ? others : [...others, [name, text]]);
    } else if (value === undefined || /^\s*-?\d{1,18}\s*$/.test(value)) {
      seed = value?.trim() ?? null;
    } else {
      return "a seed is a whole number of up to 18 digits";
    }
    this.update({ ...this.project, seed, vars });
    this.onTrial(this.project);
    return "";
  }

  async #abandonIfBusy(engine: Engine): Promise<void> {
    if (this.#versions === 0 && !this.#isLoading) return;
    // The time that the engine takes to arrive does not count.
    await this.#module.catch(() => {});
    const hasAnswered = engine.call("sound", 0).catch(() => true);
    if (!(await Promise.race([hasAnswered, sleep(PATIENCE)]))) engine.end("the scene was edited");
  }

  /** Versions that come while one is loaded are left out, but for the last. */
  async #loadLatest(): Promise<void> {
    this.#isLoading = true;
    for (let tried = null; this.project && this.project !== tried; ) {
      if (this.#engine.ended) this.#engine = new Engine(this.#module);
      const engine = this.#engine;
      const project = (tried = this.project);
      try {
        await this.#module.catch(() => {});
        const { loaded, scene } = await this.#watched(engine, engine.load(project));
        this.#take(loaded, scene, project);
        this.#lookAhead(engine);
      } catch (error) {
        if (this.project === project) this.#halt(error as Error);
      }
    }
    this.#isLoading = false;
  }

  #take(loaded: Loaded, scene: Scene | null, project: Project): void {
    const last = this.state;
    this.#forgetOutdatedTrials(loaded);
    if (loaded.error === null || this.#goodVars.length === 0) this.#goodVars = loaded.vars ?? [];
    const isKept = loaded.error !== null && scene !== null && last !== null;
    this.state = {
      version: isKept ? last.version : String(++this.#versions),
      name: project.entry,
      scene,
      error: loaded.error,
      command: isKept ? last.command : loaded.command,
      vars: this.#goodVars.map(written => ({ ...written, text: this.#sharedVars.get(written.name) ?? written.text })),
      triedVars: Object.fromEntries(Object.entries(project.vars).filter(([name, text]) => text !== this.#sharedVars.get(name))),
      triedSeed: project.seed,
      isLoading: project !== this.project,
    };
    this.loaded = loaded;
    this.onLoad(loaded, project);
  }

  /** An edit to a var, or to its control, wins over a value that was tried for it. A typo may only hide a var for a moment. */
  #forgetOutdatedTrials({ vars, error }: Loaded): void {
    const isOutdated = (name: string): boolean => {
      const [before, now] = [this.#goodVars, vars ?? []].map(all => all.find(written => written.name === name));
      if (!now) return error === null;
      return before !== undefined && (error === null ? JSON.stringify(before) !== JSON.stringify(now) : before.text !== now.text);
    };
    const tried = Object.entries(this.project?.vars ?? {});
    if (!this.project || !tried.some(([name]) => isOutdated(name))) return;
    this.update({ ...this.project, vars: Object.fromEntries(tried.filter(([name]) => !isOutdated(name))) });
    this.onTrial(this.project);
  }

  /** Runs until another version is loaded. */
  async #lookAhead(engine: Engine): Promise<void> {
    const { project } = this;
    const isCurrent = (): boolean => this.project === project && this.state?.isLoading === false;
    let work = 0;
    let gain = { work, ready: 0 };
    this.#wake();
    try {
      while (isCurrent()) {
        const began = performance.now();
        // The extra second lets a step that is merely slow come back, so that the work so far is not lost.
        const left = LIMIT - (work - gain.work) + 1000;
        const { hasMore, scene } = await this.#watched(engine, engine.call("work", SLICE), left);
        if (!isCurrent() || !this.state || !scene) return;
        this.state = { ...this.state, scene };
        work += performance.now() - began;
        if (!hasMore || scene.ready === scene.frames || scene.ready >= gain.ready + scene.fps) gain = { work, ready: scene.ready };
        if (this.#isLimited && work - gain.work > LIMIT) {
          await new Promise<void>(resume => this.#offerToGoOn(RUNAWAY, resume));
        } else if (!hasMore || (work > LIMIT && scene.ready > this.#lastFrameWanted + LEAD * scene.fps)) {
          await new Promise<void>(wake => (this.#wake = wake));
        }
      }
    } catch (error) {
      if (isCurrent()) this.#halt(error as Error);
    }
  }

  /** Ends the engine if it does not answer within so many ms. */
  async #watched<Value>(engine: Engine, answer: Promise<Value>, limit = LIMIT): Promise<Value> {
    const timer = setTimeout(() => this.#isLimited && engine.end(RUNAWAY), limit);
    return answer.finally(() => clearTimeout(timer));
  }

  #halt({ message }: Error): void {
    this.#offerToGoOn(message, () => this.project && this.update({ ...this.project }));
  }

  #offerToGoOn(message: string, goOn: () => void): void {
    const resume = (): void => {
      this.#isLimited = false;
      this.stop = null;
      goOn();
    };
    this.stop = { message, resume: message === RUNAWAY ? resume : undefined };
  }
}
