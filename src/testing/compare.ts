// What a restart did, with what came before its crash, against the undisturbed run.
import { inspect, isDeepStrictEqual } from "node:util";
import { isPlainObject } from "../core/freeze.js";
import { type Action, type Position, type Trial, visitOf } from "./trial.js";

export interface Problem {
  readonly kind: "repeated_action" | "different_action" | "different_result";
  readonly flow: string;
  readonly node: string;
  readonly message: string;
}

const SHORT = { depth: 3, breakLength: Infinity, maxArrayLength: 5, maxStringLength: 80 };
/** A restart makes the later runs and reviews anew, under other IDs. */
const FRESH_IDS = /\b(run|rev|evt)_[0-9a-z]{22}\b/g;

export function compare(original: Trial, restart: Trial, crashedAt: number): Problem[] {
  const result = firstDifferentResult(original, restart);
  const expected = tally(original.actions);
  const actual = tally([...original.actions.filter(({ at }) => at < crashedAt), ...restart.actions]);
  const problems = result ? [result] : [];
  for (const [key, { action, count }] of new Map([...expected, ...actual])) {
    const [wanted, got] = [expected.get(key)?.count ?? 0, actual.has(key) ? count : 0];
    if (wanted > 0 && got > wanted && !action.mayRepeat) {
      const text = `repeats ${action.name}: ${got} times in place of ${wanted}. Put it in ctx.effect.`;
      problems.push(problem("repeated_action", action.position, text));
    } else if (!result && (wanted === 0 || got < (action.mayRepeat ? 1 : wanted))) {
      // After a different result, other actions are only its consequence.
      const text = `${wanted === 0 ? "adds" : "leaves out"} ${action.name}. Choose and name actions by the state alone.`;
      problems.push(problem("different_action", action.position, text));
    }
  }
  return problems;
}

function tally(actions: readonly Action[]): Map<string, { action: Action; count: number }> {
  const counts = new Map<string, { action: Action; count: number }>();
  for (const action of actions) {
    if (action.effect?.outcome && "error" in action.effect.outcome) continue;
    const key = `${visitOf(action.position)} ${action.name.replace(FRESH_IDS, "$1")}`;
    counts.set(key, { action, count: (counts.get(key)?.count ?? 0) + 1 });
  }
  return counts;
}

function firstDifferentResult(original: Trial, restart: Trial): Problem | undefined {
  for (const [visit, { position, value }] of restart.results) {
    const found = difference(original.results.get(visit)?.value, value, "");
    const text = `gives another result: ${found}. Put what varies, such as the time or a random value, in ctx.step.`;
    if (found) return problem("different_result", position, text);
  }
  const reached = new Map([...restart.positions.values()].map((position) => [position.line, position]));
  for (const { line, visits } of original.positions.values()) {
    const position = reached.get(line);
    if (position && position.visits < visits) return problem("different_result", position, "does not finish.");
  }
  return undefined;
}

function difference(wanted: unknown, got: unknown, path: string): string | undefined {
  // An effect that returned nothing is settled with null.
  if (isDeepStrictEqual(steadied(wanted ?? null), steadied(got ?? null))) return undefined;
  const areAlike = (Array.isArray(wanted) && Array.isArray(got)) || (isPlainObject(wanted) && isPlainObject(got));
  if (!areAlike) return `${path || "it"} is ${inspect(got, SHORT)} in place of ${inspect(wanted, SHORT)}`;
  for (const key of Object.keys({ ...wanted, ...got })) {
    const found = difference(Reflect.get(wanted, key), Reflect.get(got, key), path ? `${path}.${key}` : key);
    if (found) return found;
  }
  return undefined;
}

function steadied(value: unknown): unknown {
  return typeof value === "string" ? value.replace(FRESH_IDS, "$1") : value;
}

function problem(kind: Problem["kind"], { flow, node }: Position, text: string): Problem {
  return { kind, flow, node, message: `Node "${node}" of "${flow}" ${text}` };
}
