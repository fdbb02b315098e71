import type { Duration } from "../../index.js";
import type { GlobalOptions } from "../config.js";
import { report } from "../exit-codes.js";
import { inert, print, printJson } from "../terminal.js";
import { inWorkspace } from "../workspace.js";

export function eraseRequests(ids: readonly string[], options: GlobalOptions & { by?: string }): Promise<void> {
  return inWorkspace(options, {}, async ({ engine, json }) => {
    for (const result of await Promise.allSettled(ids.map((id) => engine.erase(id, { by: options.by })))) {
      if (result.status === "rejected") report(result.reason, json);
      else if (json) printJson(result.value);
      else print(inert(`Request ${result.value.requestId} is erased, with its runs: ${result.value.runs}.`));
    }
  });
}

export function pruneRuns(options: GlobalOptions & { olderThan: Duration }): Promise<void> {
  return inWorkspace(options, {}, async ({ engine, json }) => {
    const pruned = await engine.prune(options.olderThan);
    if (json) printJson({ pruned });
    else print(`Runs pruned: ${pruned}. Requests with anything open are kept.`);
  });
}

export function reencrypt(options: GlobalOptions): Promise<void> {
  return inWorkspace(options, {}, async ({ engine, json }) => {
    const rewritten = await engine.reencrypt();
    if (json) printJson({ rewritten });
    else print(`Everything is under the first key, and the others can be dropped. Values rewritten: ${rewritten}.`);
  });
}
