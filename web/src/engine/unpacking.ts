// The engine travels packed with xz, which makes it a third smaller than a server's gzip would.
import { XzReadableStream } from "xz-decompress";

export function compileEngine(packed: ReadableStream<Uint8Array>): Promise<WebAssembly.Module> {
  return WebAssembly.compileStreaming(new Response(new XzReadableStream(packed), { headers: { "content-type": "application/wasm" } }));
}
