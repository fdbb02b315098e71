import type { RunFilter } from "../../index.js";
import type { GlobalOptions } from "../config.js";
import { EXIT } from "../exit-codes.js";
import { printRun, standingOf, withoutState } from "../show-run.js";
import { clip, inert, paint, print, printJson, printOutline, shortTime, toJson, warn } from "../terminal.js";
import { checkKindOfId } from "../usage.js";
import { inWorkspace } from "../workspace.js";
import { printListing } from "./listing.js";

export function listRuns(options: GlobalOptions & RunFilter & { request?: string }): Promise<void> {
  const { flow, status, reason, request: requestId, limit } = options;
  const exit = options.exit?.toUpperCase() as RunFilter["exit"];
  return inWorkspace(options, {}, (space) =>
    printListing(space, limit, {
      what: "runs",
      page: (page) => space.engine.list({ flow, status, exit, reason, requestId, ...page }),
      header: ["ID", "FLOW", "ATTEMPT", "STANDING", "STARTED"],
      row: (run) => [run.id, run.flow, String(run.attempt), standingOf(run), shortTime(run.createdAt)],
    }),
  );
}

export function showRun(id: string, options: GlobalOptions & { state?: boolean }): Promise<void> {
  return inWorkspace(options, {}, async (space) => {
    checkKindOfId(id, "run");
    const run = await space.engine.get(id);
    const history = await space.engine.history(id);
    if (space.json) return printJson({ ...(options.state ? run : withoutState(run)), history });
    printRun(space, run);
    print(`\n${paint("bold", "History")}`);
    for (const { at, text } of history) print(`  ${paint("dim", shortTime(at))}  ${clip(text, 300)}`);
    if (run.error?.stack) print(`\n${inert(run.error.stack)}`);
    if (!options.state) return;
    print(`\n${paint("bold", "State")}`);
    printOutline(run.state);
  });
}

export function cancelRun(id: string, options: GlobalOptions & { reason?: string }): Promise<void> {
  return inWorkspace(options, {}, async ({ engine, json }) => {
    checkKindOfId(id, "run");
    const run = await engine.cancel(id, options.reason);
    if (json) printJson(run);
    else if (run.status === "cancelled") print(`Run ${run.id} is cancelled.`);
    if (run.status === "cancelled") return;
    warn(`error: Run ${run.id} had already ended at ${standingOf(run)}.`);
    process.exitCode = EXIT.conflict;
  });
}

export function listRecords(collection: string, options: GlobalOptions & { limit?: number }): Promise<void> {
  return inWorkspace(options, {}, (space) =>
    printListing(space, options.limit, {
      what: `records in ${clip(collection, 60)}`,
      page: (page) => space.engine.records.list(collection, page),
      header: ["ID", "RUN", "SAVED", "VALUE"],
      row: ({ id, runId, savedAt, value }) => [id, runId ?? "", shortTime(savedAt), toJson(value) ?? ""],
    }),
  );
}
