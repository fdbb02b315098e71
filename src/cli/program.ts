import { createRequire } from "node:module";
import { Command, InvalidArgumentError, Option } from "commander";
import { forkRun, sendEvent } from "./commands/continuing.js";
import { backup, copy } from "./commands/copy.js";
import { listDeliveries, retryDelivery } from "./commands/deliveries.js";
import { check, graph } from "./commands/operations.js";
import { eraseRequests, pruneRuns, reencrypt } from "./commands/privacy.js";
import { assignReview, claimReview, decideReview, listReviews, releaseReview, showReview } from "./commands/reviews.js";
import { cancelRun, listRecords, listRuns, showRun } from "./commands/runs.js";
import { worker } from "./commands/worker.js";
import { withoutPassword } from "./database-flag.js";

const EXIT_CODES = `
Exit codes: 0 done (a waiting run counts), 1 bad input or a failed run, 2 wrong usage or config,
3 not found, 4 conflict, 5 database fault, 130 interrupted.`;

export function buildProgram(): Command {
  const { version } = createRequire(import.meta.url)("../../package.json") as { version: string };
  const program = new Command("surefoot")
    .description("Durable AI workflows that ask a person when they are unsure.")
    .version(version)
    .option("--db <path>", "a SQLite file or a postgres:// URL (default: surefoot.db)", withoutPassword)
    .option("--config <path>", "the file that exports your flows (default: surefoot.config.ts)")
    .option("--json", "print JSON Lines")
    .configureHelp({ showGlobalOptions: true })
    .addHelpText("after", EXIT_CODES)
    .configureOutput({ outputError: () => {} })
    .exitOverride();
  addRunning(program);
  addReviews(program.command("reviews").description("read and decide what waits for a person"));
  addRuns(program.command("runs").description("inspect, cancel and fork runs, and send them events"));
  addDeliveries(program.command("deliveries").description("notices that could not be sent"));
  addReport(program);
  addOperations(program);
  addServing(program);
  return program;
}

function addRunning(program: Command): void {
  // The file readers load only for the commands that take input.
  const commands = (): Promise<typeof import("./commands/run.js")> => import("./commands/run.js");
  program
    .command("run <flow> [text]")
    .description("run a flow on text, on a JSON object, or on each row of a file")
    .addOption(
      new Option(
        "--file <path>",
        "a .txt, .json, .jsonl, .csv, .tsv or .xlsx file, or documents or their folder; repeat for more",
      )
        .argParser((path: string, earlier: string[]) => [...earlier, path])
        .default([], "none"),
    )
    .option("--key <key>", "a repeat with the same key joins the first run; with --file, it names the batch")
    .option("--column <name>", "the column that holds the text")
    .option("--sheet <name>", "the worksheet to read")
    .addOption(new Option("--split <how>", "how a .txt file divides").choices(["lines", "paragraphs", "none"]))
    .option("--schema <path>", "extraction: a JSON Schema of the fields to take (default: a clinical visit)")
    .option("--patients <path>", "extraction: a table of the known patient IDs and names")
    .addOption(
      new Option("--date-order <order>", "extraction: how 03/04/2024 is read").choices(["day-first", "month-first"]),
    )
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
    .option("--kind <kind>", "approval, audit, unknown_effect or escalation")
    .option("--queue <name>", "only this queue's")
    .option("--assignee <name>", "only those assigned to this person")
    .option("--status <status>", "open (default), decided, expired or cancelled")
    .option("--limit <n>", "how many", count)
    .action((_, self) => listReviews(self.optsWithGlobals()));
  reviews
    .command("show <id>")
    .description("show a review, its trail and the decisions that it takes")
    .option("--reveal", "show it unmasked, and record that")
    .option("--by <name>", "with --reveal: who is looking")
    .action((id, _, self) => showReview(id, self.optsWithGlobals()));
  reviews
    .command("decide <id> <decision>")
    .description("approve, edit, reject, escalate or request_more_info, and continue the run")
    .requiredOption("--by <name>", "who decides")
    .option("--value <value>", "for edit: the new value, as text or JSON")
    .option("--note <note>", "why")
    .option("--revision <revision>", "as `reviews show` gave it; needed to agree to another person's edit")
    .action((id, decision, _, self) => decideReview(id, decision, self.optsWithGlobals()));
  reviews
    .command("claim <id>")
    .description("keep others from deciding a review for 15 minutes")
    .requiredOption("--by <name>", "who claims it")
    .action((id, _, self) => claimReview(id, self.optsWithGlobals()));
  reviews
    .command("release <id>")
    .description("give up your claim")
    .requiredOption("--by <name>", "who claimed it")
    .action((id, _, self) => releaseReview(id, self.optsWithGlobals()));
  reviews
    .command("assign <id> [person]")
    .description("assign a review to a person or, with no name, to nobody")
    .requiredOption("--by <name>", "who assigns it")
    .action((id, person, _, self) => assignReview(id, person, self.optsWithGlobals()));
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
    .option("--parent <id>", "only this run's children")
    .option("--limit <n>", "how many", count)
    .action((_, self) => listRuns(self.optsWithGlobals()));
  runs
    .command("show <id>")
    .description("show a run's outcome and timeline")
    .option("--history", "list its events in place of the timeline")
    .option("--state", "show its state and output, with nothing masked")
    .action((id, _, self) => showRun(id, self.optsWithGlobals()));
  runs
    .command("cancel <id>")
    .description("stop a run for good and close its review")
    .option("--reason <reason>", "why")
    .action((id, _, self) => cancelRun(id, self.optsWithGlobals()));
  runs
    .command("fork <id>")
    .description("continue an ended run where it stopped, or from an earlier node, repeating no completed effect")
    .option("--from <node>", "the node to go back to")
    .option("--state <json>", "state fields to change first")
    .option("--repeat-effect <names...>", "completed effects to carry out again")
    .option("--spend <dollars>", "a new spend cap for the request", Number)
    .option("--steps <n>", "a new limit of steps", count)
    .option("--attempts <n>", "a new limit of attempts", count)
    .option("--by <name>", "who asks for it; closes the run's escalation in that name")
    .action((id, _, self) => forkRun(id, self.optsWithGlobals()));
  runs
    .command("send <id> <event> <value>")
    .description("hand an event to a run or request, with its value as text or JSON, and continue the run")
    .option("--key <key>", "a repeat with the same key is dropped")
    .action((id, event, value, _, self) => sendEvent(id, event, value, self.optsWithGlobals()));
  runs
    .command("erase <ids...>")
    .description("remove all that is stored about requests, by their IDs or those of their runs")
    .option("--by <name>", "who asks for it")
    .action((ids, _, self) => eraseRequests(ids, self.optsWithGlobals()));
  runs
    .command("prune")
    .description("remove the journals and reviews of requests that ended long ago")
    .requiredOption("--older-than <duration>", "such as 90d")
    .action((_, self) => pruneRuns(self.optsWithGlobals()));
}

function addDeliveries(deliveries: Command): void {
  deliveries
    .command("list", { isDefault: true })
    .description("list failed deliveries, newest first")
    .option("--limit <n>", "how many", count, 100)
    .action((_, self) => listDeliveries(self.optsWithGlobals()));
  deliveries
    .command("retry")
    .argument("<id>", "from the list", count)
    .description("try a delivery again now, even one that was given up")
    .action((id, _, self) => retryDelivery(id, self.optsWithGlobals()));
}

function addReport(program: Command): void {
  program
    .command("report")
    .description("show rates, times and costs per flow")
    .option("--flow <name>", "only this flow's")
    .option("--from <date>", "the first day or time, in UTC: 2027-01-01 or 2027-01-01T09:00")
    .option("--to <date>", "the last day, or the time to stop at")
    .addOption(new Option("--by <period>", "the length of a period (default: day)").choices(["hour", "day", "month"]))
    .option("--currency <code>", "the currency of costs (default: the config's, or USD)")
    .option("--rate <n>", "how much of it one US dollar buys")
    .option("--csv", "print a row per flow and period, or per decision")
    .addOption(
      new Option("--decisions", "print how each run was routed, as JSON Lines").conflicts(["by", "currency", "rate"]),
    )
    .action(async (_, self) => (await import("./commands/report.js")).report(self.optsWithGlobals()));
}

function addOperations(program: Command): void {
  program
    .command("init [folder]")
    .description("write a small project: a config, a flow and its tests")
    .action(async (folder, _, self) =>
      (await import("./commands/init.js")).init(folder ?? ".", self.optsWithGlobals()),
    );
  program
    .command("train <file>")
    .description("train a classifier on a .csv, .tsv, .xlsx, .json or .jsonl file of texts and labels")
    .requiredOption("--out <path>", "where to save it")
    .option("--label <name>", "the column that holds the label")
    .option("--column <name>", "the column that holds the text")
    .option("--sheet <name>", "the worksheet to read")
    .action(async (file, _, self) => (await import("./commands/train.js")).train(file, self.optsWithGlobals()));
  program
    .command("calibrate <file>")
    .description("certify what may be accepted alone, from a .jsonl file of recorded outputs and right answers")
    .option("--budget <share>", "the share of accepted answers that may be wrong, such as 0.05", share)
    .option("--apply <file>", "print what the policy makes of each item of this file")
    .addOption(new Option("--into <chain>", "give the labels to a chain of the config file").conflicts("apply"))
    .action(async (file, _, self) => (await import("./commands/calibrate.js")).calibrate(file, self.optsWithGlobals()));
  program
    .command("budget")
    .description("show where each error budget stands")
    .action(async (_, self) => (await import("./commands/budget.js")).budget(self.optsWithGlobals()));
  program
    .command("records <collection>")
    .description("list what nodes have saved, such as tickets or feedback")
    .option("--raw", "with nothing masked")
    .option("--limit <n>", "how many", count)
    .action((collection, _, self) => listRecords(collection, self.optsWithGlobals()));
  program
    .command("export [table]")
    .description("print the records that extraction has written (default table: extraction)")
    .addOption(new Option("--format <format>", "default: csv").choices(["csv", "jsonl"]))
    .option("--training", "print reviewed and unsupported documents as training data instead")
    .action(async (table, _, self) =>
      (await import("./commands/export.js")).exportTable(table ?? "extraction", self.optsWithGlobals()),
    );
  program
    .command("worker")
    .description("work off queued runs, recover crashed ones, and act on deadlines")
    .option("--concurrency <n>", "runs to work on at once (default: 100)", count)
    .option("--grace <seconds>", "how long nodes under way get to finish after SIGTERM", count, 25)
    .option("--temporal <address>", "let the Temporal server at this address hand out the work")
    .action((_, self) => worker(self.optsWithGlobals()));
  program
    .command("copy <url>")
    .description("copy the SQLite database, waiting runs included, to an empty PostgreSQL one")
    .action((url, _, self) => copy(url, self.optsWithGlobals()));
  program
    .command("backup <file>")
    .description("save a consistent copy of the SQLite database, even while it is in use")
    .action((file, _, self) => backup(file, self.optsWithGlobals()));
  program
    .command("redact <file>")
    .description("print a text, CSV, JSON or JSON Lines file with personal data masked; --json gives the spans")
    .action(async (file, _, self) => (await import("./commands/redact.js")).redactFile(file, self.optsWithGlobals()));
  program
    .command("reencrypt")
    .description("bring everything under the first of the keys in SUREFOOT_KEYS")
    .action((_, self) => reencrypt(self.optsWithGlobals()));
  program
    .command("graph <flow>")
    .description("print a flow as a Mermaid chart")
    .action((flow, _, self) => graph(flow, self.optsWithGlobals()));
  program
    .command("check")
    .description("list the unfinished runs that the current code would strand")
    .action((_, self) => check(self.optsWithGlobals()));
}

function addServing(program: Command): void {
  program
    .command("serve")
    .description("start a worker, the HTTP API and the review inbox")
    .option("--port <n>", "the port (default: 4747, or a free one if that is taken)", port)
    .option("--host <address>", "the address to listen on", "127.0.0.1")
    .option("--samples <folder>", "first run the built-in flows on a clone's examples; outside a terminal, then stop")
    .action(async (_, self) => (await import("./commands/serve.js")).serve(self.optsWithGlobals()));
  const commands = (): Promise<typeof import("./commands/tokens.js")> => import("./commands/tokens.js");
  const tokens = program.command("tokens").description("let people and programs into the server");
  tokens
    .command("list", { isDefault: true })
    .description("list tokens, without their secrets")
    .action(async (_, self) => (await commands()).listTokens(self.optsWithGlobals()));
  tokens
    .command("create <name>")
    .description("make a token and print it, once")
    .requiredOption(
      "--role <role>",
      "submitter, reviewer or admin; repeat for more",
      (role, earlier: string[] = []) => [...earlier, role],
    )
    .option("--reveal", "may see reviews with nothing masked, which is recorded")
    .action(async (name, _, self) => (await commands()).createToken(name, self.optsWithGlobals()));
  tokens
    .command("revoke <nameOrId>")
    .description("end a token, or all of a person's, with their sessions")
    .action(async (nameOrId, _, self) => (await commands()).revokeToken(nameOrId, self.optsWithGlobals()));
}

function port(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) < 65_536) return Number(text);
  throw new InvalidArgumentError("Give a port from 1 to 65535, or 0 for any free one.");
}

function share(text: string): number {
  if (/^\d*\.?\d+%?$/.test(text)) return Number.parseFloat(text) / (text.endsWith("%") ? 100 : 1);
  throw new InvalidArgumentError("Give a share such as 0.05, or 5%.");
}

function count(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number of 1 or more.");
}
