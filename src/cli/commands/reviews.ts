import { type Answer, type Decision, type Engine, type Review, type ReviewFilter, SurefootError } from "../../index.js";
import type { GlobalOptions } from "../config.js";
import { reportRun } from "../show-run.js";
import { clip, inert, paint, print, printJson, printOutline, shortTime, warn } from "../terminal.js";
import { checkKindOfId } from "../usage.js";
import { inWorkspace } from "../workspace.js";
import { printListing } from "./listing.js";

export function listReviews(options: GlobalOptions & ReviewFilter): Promise<void> {
  const { flow, kind, status = "open", limit } = options;
  return inWorkspace(options, {}, (space) =>
    printListing(space, limit, {
      what: `${status} reviews`,
      page: (page) => space.engine.reviews.list({ flow, kind, status, ...page }),
      header: ["ID", "PRIORITY", "FLOW", "KIND", "REASON", "OPENED"],
      row: (review) => [
        review.id,
        review.priority,
        review.flow,
        review.kind,
        `${review.reason}${isOverdue(review) ? ", overdue" : ""}`,
        shortTime(review.createdAt),
      ],
    }),
  );
}

function isOverdue({ status, deadline }: Review): boolean {
  return status === "open" && deadline !== undefined && deadline.getTime() <= Date.now();
}

export function showReview(id: string, options: GlobalOptions): Promise<void> {
  return inWorkspace(options, {}, async ({ engine, json, command }) => {
    checkKindOfId(id, "rev");
    const review = await engine.reviews.get(id);
    if (json) return printJson(review);
    const { kind, status, priority, reason, flow, node, runId, createdAt, deadline, answer, closedAt } = review;
    const due = deadline ? `, ${isOverdue(review) ? "overdue since" : "due"} ${shortTime(deadline)}` : "";
    print(`${paint("bold", review.id)}  ${status} ${kind}, ${priority} priority: ${clip(reason, 200)}`);
    print(paint("dim", `${flow} at ${node}, run ${runId}, opened ${shortTime(createdAt)}${due}\n`));
    printOutline(review.payload);
    if (answer && closedAt) {
      print(`\nDecided ${shortTime(closedAt)}`);
      printOutline(answer);
    } else if (status === "open") {
      print(`\n${inert(command(`reviews decide ${review.id} <decision> --by NAME`))}`);
      printOutline(
        Object.fromEntries(
          Object.entries(review.choices).map(([name, does]) => [name === "edit" ? "edit --value V" : name, does]),
        ),
      );
    }
  });
}

interface DecideOptions extends GlobalOptions {
  readonly by: string;
  readonly value?: string;
  readonly note?: string;
}

export function decideReview(id: string, word: string, options: DecideOptions): Promise<void> {
  const decision = word.toLowerCase().replaceAll("-", "_") as Decision;
  return inWorkspace(options, {}, async (space) => {
    const { engine, json } = space;
    checkKindOfId(id, "rev");
    const review = await decide(engine, id, { decision, by: options.by, note: options.note }, options.value);
    if (!json) print(`Recorded: ${decision}, by ${clip(options.by, 200)}.\n`);
    try {
      if (json || review.kind !== "escalation") reportRun(space, await engine.advance(review.runId));
    } catch (error) {
      if (!(error instanceof SurefootError && error.code === "run_stranded")) throw error;
      warn(`The decision is kept, and a worker that has the run's code will act on it. ${error.message}`);
      reportRun(space, await engine.get(review.runId));
    }
  });
}

/** A value is read as JSON where the field takes that, and as plain text otherwise. */
async function decide(engine: Engine, id: string, answer: Answer, text: string | undefined): Promise<Review> {
  const withValue = (value: unknown): Promise<Review> => engine.reviews.decide(id, { ...answer, value });
  const parsed = text === undefined ? undefined : parseJson(text);
  if (parsed === undefined) return withValue(text);
  try {
    return await withValue(parsed);
  } catch (error) {
    const mayBeText = error instanceof SurefootError && error.code === "invalid_edit" && typeof parsed !== "string";
    if (!mayBeText) throw error;
    return withValue(text).catch(() => Promise.reject(error));
  }
}

function parseJson(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    // A long ID would be rounded.
    return typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER ? undefined : value;
  } catch {
    return undefined;
  }
}
