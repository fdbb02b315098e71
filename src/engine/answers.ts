import { copy } from "../core/codec.js";
import { hasCode, SurefootError } from "../core/errors.js";
import { isPlainObject } from "../core/freeze.js";
import { refuseUnknown } from "../core/options.js";
import { type Answer, DECISIONS, isOneOf } from "../core/vocabulary.js";
import type { ReviewRequest } from "../journal/entries.js";
import type { RunRecord } from "../journal/fold.js";
import { placeholdersIn } from "../privacy/placeholders.js";
import type { Flows } from "./flows.js";
import { changesFromEdit } from "./patch.js";

const LONGEST_NAME = 200;
const LONGEST_NOTE = 100_000;

/** Returns a storable copy of an answer that the run's open review can take. */
export async function checkAnswer(flows: Flows, run: RunRecord, given: Answer): Promise<Answer> {
  const review = run.review as ReviewRequest;
  if (!isPlainObject(given as unknown)) throw invalid("The answer is not an object.", "Give { decision, by }.");
  refuseUnknown(given, ["decision", "by", "value", "note"], "An answer");
  const { decision, by, value, note } = given;
  if (!isOneOf(DECISIONS, decision) || !review.choices[decision]) {
    const remedy = `Use one of: ${Object.keys(review.choices).join(", ")}.`;
    throw invalid(`Review ${review.id} does not take the decision "${String(decision)}".`, remedy);
  }
  if (typeof by !== "string" || by.trim() === "" || by.length > LONGEST_NAME) {
    throw invalid("The answer does not say who decided.", `Give "by": a name of up to ${LONGEST_NAME} characters.`);
  }
  if (note !== undefined && (typeof note !== "string" || note.length > LONGEST_NOTE)) {
    throw invalid("The note is not text, or is too long.", `Give up to ${LONGEST_NOTE} characters.`);
  }
  const answer = { decision, by, ...(note === undefined ? {} : { note }) };
  if (decision === "edit") return { ...answer, value: await checkEdit(flows, run, copy(value, "value")) };
  if (value !== undefined) throw invalid(`A value came with "${decision}", which would ignore it.`, 'Use "edit".');
  return answer;
}

async function checkEdit(flows: Flows, run: RunRecord, value: unknown): Promise<unknown> {
  const { edits } = run.review as ReviewRequest;
  if (value === undefined) {
    throw invalidEdit(`The edit has no value. Give ${edits ? `the new ${edits}` : "the effect's result, or null"}.`);
  }
  const original = new Set(edits ? placeholdersIn(run.state[edits]) : []);
  const placeholder = placeholdersIn(value).find((found) => !original.has(found));
  if (placeholder) throw invalidEdit(`The edit contains ${placeholder}, which would replace a real value.`);
  try {
    if (edits) await changesFromEdit(flows.required(run), run, value);
  } catch (error) {
    if (!hasCode(error, "invalid_patch")) throw error;
    throw invalidEdit(error.message.slice(0, -error.remedy.length - 1));
  }
  return value;
}

function invalid(problem: string, remedy: string): SurefootError {
  return new SurefootError("invalid_decision", problem, remedy);
}

function invalidEdit(problem: string): SurefootError {
  return new SurefootError("invalid_edit", problem, "The review is still open.");
}
