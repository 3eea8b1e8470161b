// The engine in WebAssembly has the hashes of the examples' goldens. EXAMPLES=all runs every one.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { ROOT, engineWith } from "./support.js";

// Each solver, with links, pictures, text, mathematics, charts, a camera, sound and a film among them.
const SOME = ["thirty-balls", "bricks", "marble-race", "pool-break", "wrecking-ball", "incline", "three-bodies", "heap", "tournament"];
const all = JSON.parse(fs.readFileSync(path.join(ROOT, "scenes/examples.json"))).flatMap(group => group.examples.map(({ name }) => name));
const solvers = new Set();

for (const name of process.env.EXAMPLES === "all" ? all : SOME) {
  test(`${name} has the pixels, the motion and the sound of its golden`, async () => {
    const golden = fs.readFileSync(path.join(ROOT, "tests/golden", name, "golden.txt"), "utf8");
    const value = key => JSON.parse(golden.match(new RegExp(`^${key} = (.*)`, "m"))[1]);
    const workspace = await engineWith(name);
    solvers.add(JSON.parse(workspace.facts()).solver);
    const clip = workspace.export(value("scale"));
    assert.deepEqual(JSON.parse(clip.hashes()), { pixels: value("pixels"), motion: value("motion"), sound: value("sound") });
    clip.free();
    workspace.free();
  });
}

test("they have used every solver", () => {
  for (const solver of ["exact", "rigid", "grains"]) assert(solvers.has(solver), solver);
});
