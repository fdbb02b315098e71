import { join } from "node:path";
import { SurefootError } from "../index.js";
import { runBatch } from "./batch.js";
import { flowNamed, type GlobalOptions, loadConfig } from "./config.js";
import { variantFrom } from "./documents/extraction-flows.js";
import { inert, paint, print, warn } from "./terminal.js";
import { inWorkspace } from "./workspace.js";

/** Runs each built-in flow on its examples. Done again on the same database, it repeats nothing. */
export async function runSamples(folder: string, options: GlobalOptions, willServe: boolean): Promise<void> {
  const loaded = await loadConfig(options);
  if (!loaded.builtInNote) {
    throw new SurefootError("invalid_option", "The samples are for the built-in flows.", "Leave out --samples.");
  }
  const flags = { patients: join(folder, "documents/patients.csv") };
  const extraction = await variantFrom(flags, loaded.builtInOptions);
  const config = {
    ...loaded,
    flows: [...loaded.flows.filter(({ name }) => name !== extraction.flow.name), extraction.flow],
  };
  const batches = [
    ["Support requests", flowNamed(config, "support"), "support-requests.csv", {}],
    ["Requests to route", flowNamed(config, "routing"), "routing-requests.csv", {}],
    ["Documents", extraction.flow, "documents/clinical", flags],
  ] as const;
  if (!options.json) warn(loaded.builtInNote);
  await inWorkspace(options, { config, creates: true, resumes: true }, async (space) => {
    const say = space.json ? () => {} : print;
    await extraction.note(space.engine);
    for (const [title, flow, path, own] of batches) {
      say(`\n${paint("bold", `== ${title} ==`)}\n`);
      await runBatch({ ...space, hasOwnAdvice: true }, flow, { ...own, file: [join(folder, path)], concurrency: 32 });
    }
    say();
    if (willServe) return;
    say(inert(`Open the review inbox:  ${space.command("serve")}`));
    say(inert(`Or see what is waiting: ${space.command("reviews list")}`));
  });
}
