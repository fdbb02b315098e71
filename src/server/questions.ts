import type { Engine } from "../index.js";

const MOST_CHILDREN = 20;

/** What reviewers asked, masked, in sending this run or its children back. A flow's output need not pass it on. */
export async function questionsOf(engine: Engine, runId: string): Promise<string[]> {
  const decided = await engine.reviews.list({ runId, status: "decided" });
  const answer = decided.toSorted((a, b) => Number(a.closedAt) - Number(b.closedAt)).at(-1)?.answer;
  if (answer?.decision === "request_more_info" && answer.note) return [answer.note];
  const children = await engine.list({ parentId: runId, exit: "RETRY", limit: MOST_CHILDREN });
  const asked = await Promise.all(children.map(({ id }) => questionsOf(engine, id)));
  return [...new Set(asked.flat())];
}
