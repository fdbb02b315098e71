import { toMermaid } from "../../index.js";
import { flowNamed, type GlobalOptions, loadConfig } from "../config.js";
import { EXIT } from "../exit-codes.js";
import { inert, print, printJson } from "../terminal.js";
import { inWorkspace } from "../workspace.js";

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
