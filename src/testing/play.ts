// Plays the world's part in a crash test: people, the requester and the passing of time.
import type { Engine, Review, Reviewer, RunSummary } from "../index.js";
import { isApproval } from "./coverage.js";
import { type EffectTry, type Trial, visitOf } from "./trial.js";

type Given = Awaited<ReturnType<Reviewer>>;

export interface World {
  readonly requestId: string;
  readonly reviewer: Reviewer | undefined;
  readonly replies: readonly unknown[];
  /** By visit, so that every restart gets the answers of the undisturbed run. */
  readonly answers: Map<string, Given>;
}

export interface Stage {
  readonly engine: Engine;
  readonly trial: Trial;
  readonly time: { now: number };
  /** The effects that had begun when the process was lost. */
  readonly begun: readonly EffectTry[];
}

/** Resolves with the request's last run, once nothing more can happen to it. */
export async function play(world: World, stage: Stage): Promise<RunSummary> {
  const { engine, time } = stage;
  for (;;) {
    const due = await engine.catchUp();
    if (await answerOne(world, stage)) continue;
    const [run] = (await engine.list({ requestId: world.requestId, limit: 1 })) as [RunSummary];
    if (run.exit === "RETRY" && run.attempt <= world.replies.length)
      await engine.reply(world.requestId, world.replies[run.attempt - 1], { detach: true });
    else if (run.status === "done" || due === Infinity) return run;
    else time.now = due;
  }
}

async function answerOne(world: World, stage: Stage): Promise<boolean> {
  const { reviews } = stage.engine;
  for (const review of await reviews.list()) {
    const answer = review.kind === "unknown_effect" ? truthAbout(review, stage) : await approval(review, world, stage);
    if (!answer) continue;
    const { firstAnswer, revision } = review;
    await reviews.decide(
      review.id,
      firstAnswer ? { decision: "approve", by: "second person", revision } : { by: "crash test", ...answer },
    );
    return true;
  }
  return false;
}

async function approval(review: Review, { reviewer, answers }: World, { trial }: Stage): Promise<Given> {
  if (!isApproval(review)) return undefined;
  const visit = visitOf(trial.positionOf(review.runId));
  if (!trial.original && !answers.has(visit))
    answers.set(visit, await reviewer?.(review, { signal: new AbortController().signal }));
  return answers.get(visit);
}

/** An effect that fails with no proof either way stays in doubt, as it did in the undisturbed run. */
function truthAbout({ payload }: Review, { trial, begun }: Stage): Given {
  const { key } = payload as { key: string };
  const last = [...begun, ...trial.effects].findLast((effect) => effect.key === key);
  if (!last || (last.provedHarmless && begun.includes(last))) return { decision: "approve" };
  const outcome = begun.includes(last) ? last.outcome : undefined;
  return outcome && "value" in outcome ? { decision: "edit", value: outcome.value ?? null } : undefined;
}
