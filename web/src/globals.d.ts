// What tools/site.js puts in.

/** The script of the engine's worker. */
declare const WORKER_SCRIPT: string;
/** For the playground, the address of the packed engine. For the embed, that file itself, in base 64. */
declare const ENGINE: string;

declare module "*.css" {
  const text: string;
  export default text;
}

declare module "*.html" {
  const text: string;
  export default text;
}
