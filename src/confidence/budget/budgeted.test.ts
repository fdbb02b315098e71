import { describe, expect, it, vi } from "vitest";
import { z } from "zod";
import { never, newDatabase, oneNode, open } from "../../engine/fixtures/engines.js";
import { budgetReports, flow } from "../../index.js";
import { guesser, isHard, labelled, range, truthOf, verdictOn } from "./fixtures/items.js";

const EASY = range(300, 5000).filter((n) => !isHard(n));

async function stream(guess, inputs, judge = (result, n) => verdictOn(result, truthOf(n))) {
  const reasons = [];
  for (const n of inputs) {
    const result = await guess(n);
    reasons.push(result.budget.reason);
    if (!result.accepted) await guess.learn(result, { answer: judge(result, n) });
  }
  return reasons;
}

describe("outside an engine", () => {
  it("asks about everything at first, then accepts the sure answers and audits some", async () => {
    const guess = guesser();
    expect(new Set(await stream(guess, range(40)))).toEqual(new Set(["uncertified"]));
    expect(await guess.report()).toMatchObject({ status: "learning", bound: null, labelsMissing: expect.any(Number) });
    await stream(guess, range(300, 40));
    expect(new Set(await stream(guess, EASY))).toEqual(new Set(["accepted", "audit"]));
    const report = await guess.report();
    expect(report).toMatchObject({ status: "certified", bound: 0.1, audited: { wrong: 0 } });
    expect(report.overTime.at(-1).review).toBeLessThan(report.overTime[0].review);
    expect(JSON.parse(JSON.stringify(report))).toEqual(report);
  });

  it.each([undefined, { decision: "escalate" }, { decision: "request_more_info" }])(
    "certifies nothing when the wrong answers, and only they, get %o",
    async (answer) => {
      const guess = guesser();
      const reasons = await stream(guess, range(600), (_, n) => (n % 5 === 0 ? answer : { decision: "approve" }));
      expect(new Set(reasons)).toEqual(new Set(["uncertified"]));
    },
  );

  it("is not held up by a backlog of reviews", async () => {
    const guess = guesser();
    const results = await Promise.all(range(600).map((n) => guess(n)));
    for (const n of range(250).map((at) => at ^ 1))
      await guess.learn(results[n], { answer: verdictOn(results[n], truthOf(n)) });
    expect(await guess.report()).toMatchObject({ status: "certified", labels: 250, unanswered: 350 });
  });

  it.each(["doubt", "veto"])("lets a check's %s outrank the certificate", async (outcome) => {
    const guess = guesser({ checks: [(_, n) => n < 5000 || outcome] });
    await guess.importLabels(labelled(300));
    expect(new Set(await stream(guess, EASY.slice(0, 40)))).toEqual(new Set(["low_confidence"]));
  });

  it("accepts nothing from the other tiers while one is down", async () => {
    const sure = { name: "sure", run: () => "usual" };
    const frail = { name: "frail", run: (n) => (n < 5000 ? "usual" : Promise.reject(new Error("down"))) };
    const guess = guesser({ tiers: [frail, sure] });
    await guess.importLabels(range(300).map((input) => ({ input, gold: "usual" })));
    expect(new Set(await stream(guess, EASY.slice(0, 40)))).toEqual(new Set(["low_confidence"]));
  });

  it("does not stretch a spotless record to an answer that the tiers dispute", async () => {
    const guess = guesser({
      tiers: ["a", "b", "c"].map((name) => ({ name, run: (n) => (n < 5000 ? "usual" : name) })),
    });
    await guess.importLabels(range(95).map((input) => ({ input, gold: "usual" })));
    expect((await guess.report()).status).toBe("certified");
    for (const n of EASY.slice(0, 20)) expect((await guess(n)).budget.reason).toBe("low_confidence");
  });

  it("counts an input once, however often it is imported", async () => {
    const guess = guesser();
    expect(await guess.importLabels([...labelled(30), ...labelled(30)])).toBe(30);
    expect(await guess.importLabels(labelled(40))).toBe(10);
  });

  it.each([0, 2, "0.02", Number.NaN])("refuses a budget of %o", (errorBudget) => {
    expect(() => guesser({ errorBudget })).toThrow("errorBudget");
  });
});

describe("in an engine", () => {
  const flowOf = (guess) =>
    flow("guessing", { input: z.number(), state: z.object({ result: z.any().optional(), answer: z.any().optional() }) })
      .node("guess", async (s, ctx) => ({ result: await guess(s.input, ctx) }))
      .review("check", { show: (s) => s.result.answer, edits: "answer", reason: (s) => s.result.budget.reason })
      .node("learn", (s, ctx) => guess.learn(s.result, ctx))
      .routes("guess", {
        guess: { rules: [{ when: (s) => s.result.accepted, to: "SUCCESS", reason: "alone" }], otherwise: "check" },
        check: { approve: "learn", reject: "learn" },
        learn: "SUCCESS",
      });

  async function worker(database, guess = guesser(), options = {}) {
    const guessing = flowOf(guess);
    const engine = await open(guessing, { database, worker: false, ...options });
    const handle = async (n, truth = truthOf(n)) => {
      const run = await engine.run(guessing, n);
      if (run.status !== "waiting") return { run };
      const review = await engine.reviews.get(run.reviewId);
      await engine.reviews.decide(run.reviewId, { ...verdictOn(run.state.result, truth), by: "ana" });
      await engine.advance(run.id);
      return { run, review };
    };
    return { engine, guess, handle };
  }
  const statusIn = async ({ engine }) => (await budgetReports(engine.records))[0].status;

  it("pools two workers' labels, and keeps the certificate over a restart but not over a new prompt", async () => {
    const database = newDatabase();
    const workers = [await worker(database), await worker(database)];
    for (const n of range(16)) await Promise.all(range(10, 10 * n).map((one) => workers[one % 2].handle(one)));
    expect(await statusIn(workers[0])).toBe("certified");

    const restarted = await worker(database);
    const handled = await Promise.all(EASY.slice(0, 50).map((n) => restarted.handle(n)));
    expect(new Set(handled.map(({ review }) => review?.kind))).toEqual(new Set([undefined, "audit"]));
    const { run } = handled.find(({ review }) => !review);
    const span = (await restarted.engine.spans(run.id)).find(({ kind }) => kind === "chain");
    expect(span.attributes["surefoot.budget.policy"]).toMatch(new RegExp(`\\.${run.state.result.budget.policy}$`));

    const changed = await worker(database, guesser({}, { version: "2" }));
    expect((await changed.handle(EASY[0])).review.reason).toBe("uncertified");
  }, 30_000);

  it("revokes and notifies once when audits go wrong, and old labels do not bring the certificate back", async () => {
    const notices = [];
    const one = await worker(newDatabase(), guesser(), { notify: [{ name: "t", send: (n) => void notices.push(n) }] });
    await one.guess.importLabels(labelled(150), one.engine.records);
    for (const n of EASY.slice(0, 120)) await one.handle(n, "other");
    expect(await statusIn(one)).toBe("revoked");
    expect((await one.handle(EASY[0])).review.reason).toBe("uncertified");
    await vi.waitFor(() => expect(notices.filter(({ event }) => event === "alert")).toHaveLength(1), 10_000);
  }, 30_000);

  it("keeps the labels when only the budget changes", async () => {
    const database = newDatabase();
    const first = await worker(database);
    await first.guess.importLabels(labelled(300), first.engine.records);
    const { run } = await (await worker(database, guesser({ errorBudget: 0.2 }))).handle(EASY[0]);
    expect(run.state.result.budget.policy).toBe(1);
  });

  it("stores no content, and erases a case with its request", async () => {
    const { engine, handle } = await worker(newDatabase(), guesser({}, { run: () => ({ "Ana Lopez": "secret" }) }));
    const { run } = await handle(1, { "Ana Lopez": "hidden" });
    const collection = `surefoot.evidence.${run.state.result.budget.evidence}`;
    const stored = [...(await engine.records.list(collection)), ...(await engine.records.list("surefoot.budgets"))];
    expect(stored).toHaveLength(3);
    expect(JSON.stringify(stored)).not.toMatch(/Lopez|secret|hidden/);
    await engine.erase(run.requestId);
    expect(await engine.records.list(collection)).toEqual([]);
  });

  it("keeps its draw over a crash inside the chain", async () => {
    const database = newDatabase();
    const flowWith = (run) => {
      const guess = guesser({}, { version: "1", run });
      return oneNode(async (_, ctx) => ({ value: await guess(1, ctx) }));
    };
    const hangs = vi.fn(never);
    const first = flowWith(hangs);
    const before = await open(first, { database });
    const { id } = await before.start(first, {});
    await vi.waitFor(() => expect(hangs).toHaveBeenCalled());
    await before.close({ grace: 0 });
    const second = flowWith(() => "usual");
    const after = await open(second, { database });
    expect((await after.wait(id)).state.value.budget.reason).toBe("uncertified");
    expect((await after.spans(id)).filter(({ name }) => name === "audit draw")).toHaveLength(1);
  });

  it("refuses a verdict that would be lost for want of the node's ctx", async () => {
    const { guess, handle } = await worker(newDatabase());
    const { run } = await handle(1);
    await expect(guess.learn(run.state.result, { answer: { decision: "approve" } })).rejects.toThrow("ctx");
  });
});
