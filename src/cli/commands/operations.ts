import { once } from "node:events";
import { toMermaid } from "../../index.js";
import { flowNamed, type GlobalOptions, loadConfig } from "../config.js";
import { EXIT } from "../exit-codes.js";
import { inert, print, printJson } from "../terminal.js";
import { inWorkspace } from "../workspace.js";

export function worker(options: GlobalOptions & { concurrency?: number }): Promise<void> {
  const needs = { creates: true, worker: true, concurrency: options.concurrency };
  return inWorkspace(options, needs, async ({ config: { flows, database }, json, stopping }) => {
    const names = flows.map(({ name, version }) => `${name} v${version}`);
    if (json) printJson({ database, flows: names });
    else print(inert(`Working on ${names.join(", ")} in ${database}. Stop with Ctrl-C.`));
    await once(stopping, "abort");
  });
}

export async function graph(name: string, options: GlobalOptions): Promise<void> {
  const mermaid = toMermaid(flowNamed(await loadConfig(options), name));
  if (options.json) printJson({ flow: name, mermaid });
  else print(mermaid);
}

export function check(options: GlobalOptions): Promise<void> {
  return inWorkspace(options, {}, async ({ engine, json }) => {
    const stranded = await engine.check();
    if (stranded.length > 0) process.exitCode = EXIT.failed;
    for (const run of stranded) {
      if (json) printJson(run);
      else print(inert(run.problem));
    }
    if (json) return;
    print(
      stranded.length > 0
        ? `\nRuns that this code would strand: ${stranded.length}.`
        : "This code can continue every unfinished run.",
    );
  });
}
