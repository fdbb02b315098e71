import { createRequire } from "node:module";
import { Command, InvalidArgumentError, Option } from "commander";
import { check, graph, worker } from "./commands/operations.js";
import { decideReview, listReviews, showReview } from "./commands/reviews.js";
import { cancelRun, listRecords, listRuns, showRun } from "./commands/runs.js";

const EXIT_CODES = `
Exit codes: 0 done (a waiting run counts), 1 bad input or a failed run, 2 wrong usage or config,
3 not found, 4 conflict, 5 database fault, 130 interrupted.`;

export function buildProgram(): Command {
  const { version } = createRequire(import.meta.url)("../../package.json") as { version: string };
  const program = new Command("surefoot")
    .description("Durable AI workflows that ask a person when they are unsure.")
    .version(version)
    .option("--db <path>", "the database (default: surefoot.db)")
    .option("--config <path>", "the file that exports your flows (default: surefoot.config.ts)")
    .option("--json", "print JSON Lines")
    .configureHelp({ showGlobalOptions: true })
    .addHelpText("after", EXIT_CODES)
    .configureOutput({ outputError: () => {} })
    .exitOverride();
  addRunning(program);
  addReviews(program.command("reviews").description("read and decide what waits for a person"));
  addRuns(program.command("runs").description("inspect and cancel runs"));
  addOperations(program);
  return program;
}

function addRunning(program: Command): void {
  // The file readers load only for the commands that take input.
  const commands = (): Promise<typeof import("./commands/run.js")> => import("./commands/run.js");
  program
    .command("run <flow> [text]")
    .description("run a flow on text, on a JSON object, or on each row of a file")
    .addOption(
      new Option("--file <path>", "a .txt, .json, .jsonl, .csv, .tsv or .xlsx file; repeat for more")
        .argParser((path: string, earlier: string[]) => [...earlier, path])
        .default([], "none"),
    )
    .option("--key <key>", "a repeat with the same key joins the first run; with --file, it names the batch")
    .option("--column <name>", "the column that holds the text")
    .option("--sheet <name>", "the worksheet to read")
    .addOption(new Option("--split <how>", "how a .txt file divides").choices(["lines", "paragraphs", "none"]))
    .option("--concurrency <n>", "rows to work on at once", count, 32)
    .action(async (flow, text, _, self) => (await commands()).run(flow, text, self.optsWithGlobals()));
  program
    .command("reply <requestId> <text>")
    .description("answer a run that ended at RETRY")
    .option("--key <key>", "a repeat with the same key joins the first reply")
    .action(async (id, text, _, self) => (await commands()).reply(id, text, self.optsWithGlobals()));
}

function addReviews(reviews: Command): void {
  reviews
    .command("list", { isDefault: true })
    .description("list reviews, most pressing first")
    .option("--flow <name>", "only this flow's")
    .option("--kind <kind>", "approval, unknown_effect or escalation")
    .option("--status <status>", "open (default), decided, expired or cancelled")
    .option("--limit <n>", "how many", count)
    .action((_, self) => listReviews(self.optsWithGlobals()));
  reviews
    .command("show <id>")
    .description("show a review and the decisions that it takes")
    .action((id, _, self) => showReview(id, self.optsWithGlobals()));
  reviews
    .command("decide <id> <decision>")
    .description("approve, edit, reject, escalate or request_more_info, and continue the run")
    .requiredOption("--by <name>", "who decides")
    .option("--value <value>", "for edit: the new value, as text or JSON")
    .option("--note <note>", "why")
    .action((id, decision, _, self) => decideReview(id, decision, self.optsWithGlobals()));
}

function addRuns(runs: Command): void {
  runs
    .command("list", { isDefault: true })
    .description("list runs, newest first")
    .option("--flow <name>", "only this flow's")
    .option("--status <status>", "queued, running, waiting, done or cancelled")
    .option("--exit <exit>", "SUCCESS, RETRY or ESCALATE")
    .option("--reason <reason>", "only those with this reason")
    .option("--request <id>", "only this request's")
    .option("--limit <n>", "how many", count)
    .action((_, self) => listRuns(self.optsWithGlobals()));
  runs
    .command("show <id>")
    .description("show a run's outcome and history")
    .option("--state", "also show its state, which is not redacted")
    .action((id, _, self) => showRun(id, self.optsWithGlobals()));
  runs
    .command("cancel <id>")
    .description("stop a run for good and close its review")
    .option("--reason <reason>", "why")
    .action((id, _, self) => cancelRun(id, self.optsWithGlobals()));
}

function addOperations(program: Command): void {
  program
    .command("records <collection>")
    .description("list what nodes have saved, such as tickets or feedback")
    .option("--limit <n>", "how many", count)
    .action((collection, _, self) => listRecords(collection, self.optsWithGlobals()));
  program
    .command("worker")
    .description("work off queued runs, recover crashed ones, and act on deadlines")
    .option("--concurrency <n>", "runs to work on at once (default: 100)", count)
    .action((_, self) => worker(self.optsWithGlobals()));
  program
    .command("redact <file>")
    .description("print a text, CSV, JSON or JSON Lines file with personal data masked; --json gives the spans")
    .action(async (file, _, self) => (await import("./commands/redact.js")).redactFile(file, self.optsWithGlobals()));
  program
    .command("graph <flow>")
    .description("print a flow as a Mermaid chart")
    .action((flow, _, self) => graph(flow, self.optsWithGlobals()));
  program
    .command("check")
    .description("list the unfinished runs that the current code would strand")
    .action((_, self) => check(self.optsWithGlobals()));
}

function count(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number of 1 or more.");
}
