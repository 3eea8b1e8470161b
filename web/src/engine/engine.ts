// One worker with the engine in it, as the page calls it.
import type { Bytes, Project } from "../project.ts";
import type { Answer, Calls } from "./worker.ts";

/** The engine will answer no more calls. */
export class Ended extends Error {}

const CRASH = "The scene was stopped: it needs more memory than the browser gives it.";
// From a blob, a worker also starts in a page from `file://`, and in one whose script is on another site.
const script = URL.createObjectURL(new Blob([WORKER_SCRIPT], { type: "text/javascript" }));

export class Engine {
  /** Set once it has ended. */
  ended: Ended | null = null;
  onProgress: (frames: number) => void = () => {};
  #worker = new Worker(script);
  #started: Promise<void>;
  #lastId = 0;
  #pending = new Map<number, { resolve: (value: never) => void; reject: (error: Error) => void }>();
  /** Those that the worker has. */
  #files: ReadonlyMap<string, Bytes> = new Map();

  constructor(module: Promise<WebAssembly.Module>) {
    this.#worker.onmessage = (event: MessageEvent<Answer>) => this.#take(event.data);
    this.#worker.onerror = () => this.end("This page does not let carom start its worker.");
    this.#started = module
      .then(compiled => this.#post<void>("start", [compiled]))
      .catch(error => this.end(`carom's engine cannot start in this browser: ${error.message}`));
  }

  /** Calls are answered in order. */
  async call<Name extends keyof Calls>(name: Name, ...inputs: Parameters<Calls[Name]>): Promise<ReturnType<Calls[Name]>> {
    await this.#started;
    return this.#post(name, inputs);
  }

  /** Only the files that differ from the last project's are sent. */
  load({ files, ...request }: Project): Promise<ReturnType<Calls["load"]>> {
    const paths = [...new Set([...this.#files.keys(), ...files.keys()])];
    const changed = paths.filter(path => files.get(path) !== this.#files.get(path));
    this.#files = files;
    return this.call("load", changed.map(path => [path, files.get(path)]), JSON.stringify(request));
  }

  /** Stops it wherever it is. */
  end(reason: string): void {
    this.ended ??= new Ended(reason);
    this.#worker.terminate();
    for (const { reject } of this.#pending.values()) reject(this.ended);
    this.#pending.clear();
  }

  #post<Value>(name: keyof Calls, inputs: unknown[]): Promise<Value> {
    return new Promise((resolve, reject) => {
      if (this.ended) throw this.ended;
      this.#pending.set(++this.#lastId, { resolve, reject });
      this.#worker.postMessage({ id: this.#lastId, name, inputs });
    });
  }

  #take(answer: Answer): void {
    if ("frames" in answer) return this.onProgress(answer.frames);
    if ("error" in answer && answer.isFatal) return this.end(`${CRASH}\n${answer.error}`);
    const waiter = this.#pending.get(answer.id);
    this.#pending.delete(answer.id);
    if ("error" in answer) waiter?.reject(new Error(answer.error));
    else waiter?.resolve(answer.value as never);
  }
}
