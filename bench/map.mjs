// What a map costs at two sizes, each in a process of its own, and how long a 200-node flow takes to type-check.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import { createEngine, flow } from "../dist/index.js";

async function measureMap(size, folder) {
  const state = z.object({ n: z.number().default(0) });
  const double = flow("double", { input: z.number(), state })
    .node("work", (s) => ({ n: s.input * 2 }))
    .routes("work", { work: "SUCCESS" });
  const all = flow("all", { input: z.number(), state })
    .map("each", double, {
      inputs: (s) => Array.from({ length: s.input }, (_, n) => n),
      merge: (results) => ({ n: results.reduce((sum, { state }) => sum + state.n, 0) }),
    })
    .routes("each", { each: "SUCCESS" });
  const database = join(folder, `${size}.db`);
  const engine = await createEngine({ flows: [all], database });
  const [began, before, cpu] = [performance.now(), process.memoryUsage.rss(), process.cpuUsage()];
  const run = await engine.run(all, size);
  const [ms, { user, system }] = [performance.now() - began, process.cpuUsage(cpu)];
  await engine.close();
  if (run.state.n !== size * (size - 1)) throw new Error("The sum is wrong.");
  const grownKb = process.resourceUsage().maxRSS - before / 1024;
  return { ms, cpuMs: (user + system) / 1000, fileKb: statSync(database).size / 1024, grownKb };
}

/** The file lies here, so that it finds zod and the built package. */
function measureTypes() {
  const names = Array.from({ length: 200 }, (_, n) => `n${n}`);
  const kinds = [
    (name) => `.node("${name}", async (s) => ({ n: s.n + 1 }))`,
    (name) => `.map("${name}", child, { inputs: (s) => [s.n], merge: (all) => ({ n: all.length }) })`,
    (name) => `.subflow("${name}", child, { input: (s) => s.n, merge: (one) => ({ n: one.state.n }) })`,
    (name) => `.sleep("${name}", "1h")`,
  ];
  const file = join(import.meta.dirname, `types-${process.pid}.mts`);
  writeFileSync(
    file,
    `import { z } from "zod"; import { flow } from "../dist/index.js";
     const schemas = { input: z.number(), state: z.object({ n: z.number().default(0) }) };
     const child = flow("child", schemas).node("a", () => {}).routes("a", { a: "SUCCESS" });
     export const big = flow("big", schemas)${names.map((name, n) => kinds[n % kinds.length](name)).join("\n")}
       .routes("n0", { ${names.map((name, n) => `${name}: "${names[n + 1] ?? "SUCCESS"}"`)} });`,
  );
  const tsc = join(import.meta.dirname, "../node_modules/typescript/bin/tsc");
  const flags = "--ignoreConfig --noEmit --strict --skipLibCheck --module nodenext --types node".split(" ");
  const began = performance.now();
  try {
    execFileSync(process.execPath, [tsc, ...flags, file], { stdio: "inherit" });
  } finally {
    rmSync(file);
  }
  return performance.now() - began;
}

const [size, given] = process.argv.slice(2);
if (size) console.log(JSON.stringify(await measureMap(Number(size), given)));
else {
  const folder = mkdtempSync(join(tmpdir(), "surefoot-map-"));
  const [small, large] = ["1000", "10000"].map((items) =>
    JSON.parse(execFileSync(process.execPath, [process.argv[1], items, folder])),
  );
  rmSync(folder, { recursive: true });
  const row = (key) => ({
    1000: Math.round(small[key]),
    10000: Math.round(large[key]),
    ratio: +(large[key] / small[key]).toFixed(1),
  });
  console.table(Object.fromEntries(Object.keys(small).map((key) => [key, row(key)])));
  console.log(`tsc on a 200-node flow: ${Math.round(measureTypes())} ms`);
}
