import { describe, expect, it, vi } from "vitest";
import * as schemas from "../../src/server/schemas.js";
import { EMAIL, start } from "./harness.js";

const queues = { legal: { reviewers: ["Lena"] } };

describe("reviews over HTTP", () => {
  it("pages by priority, with a masked preview in place of the payload", async () => {
    const { as, ask } = await start();
    const call = await as("ana", ["reviewer"]);
    const runs = [await ask(`Write to ${EMAIL} ${"word ".repeat(5000)}`), await ask("second"), await ask("urgent")];
    const first = (await call("GET api/reviews?limit=2")).json;
    const second = (await call(`GET api/reviews?limit=2&after=${first.next}`)).json;
    expect([...first.items, ...second.items].map(({ id }) => id)).toEqual([2, 0, 1].map((n) => runs[n].reviewId));
    expect(second.next).toBeNull();
    expect(schemas.reviewPage.parse(first).items[1].preview).toMatch(/^Write to [^@]{140,150}…$/);
    expect(JSON.stringify(first).length).toBeLessThan(2000);
  });

  it("records who decided, why and what changed, and takes no name from the body", async () => {
    const { as, ask, engine } = await start();
    const [call, run] = [await as("ana", ["reviewer"]), await ask()];
    const { revision, form } = schemas.reviewDetail.parse((await call(`GET api/reviews/${run.reviewId}`)).json);
    expect(form).toMatchObject({ field: "amount", value: 5, schema: { type: "number" } });
    const decide = (body) => call(`POST api/reviews/${run.reviewId}/decide`, body);
    expect((await decide({ decision: "approve", revision, by: "ben" })).status).toBe(400);
    expect((await decide({ decision: "approve" })).json.error.message).toContain("revision");
    expect((await decide({ decision: "edit", value: "ten", revision })).json.error.code).toBe("invalid_edit");
    const { trail } = (await decide({ decision: "edit", value: 3, note: "Used", revision })).json;
    expect(trail.at(-1)).toMatchObject({ action: "decided", by: "ana", answer: { value: 3, note: "Used" } });
    expect((await engine.wait(run.id)).output.amount).toBe(3);
  });

  it("gives the loser of a race the review as it was decided", async () => {
    const { as, ask } = await start();
    const [ana, ben, { reviewId }] = [await as("ana", ["reviewer"]), await as("ben", ["reviewer"]), await ask()];
    const { revision } = (await ana(`GET api/reviews/${reviewId}`)).json;
    const results = await Promise.all([
      ana(`POST api/reviews/${reviewId}/decide`, { decision: "approve", revision }),
      ben(`POST api/reviews/${reviewId}/decide`, { decision: "reject", revision }),
    ]);
    const [won, lost] = results.sort((a, b) => a.status - b.status);
    expect(lost).toMatchObject({
      status: 409,
      json: { error: { code: "review_closed" }, review: { answer: won.json.answer } },
    });
  });

  it("refuses to agree to an edit that the second person has not seen", async () => {
    const { as, ask } = await start();
    const [ana, ben, { reviewId }] = [await as("ana", ["reviewer"]), await as("ben", ["reviewer"]), await ask("huge")];
    const { revision } = (await ben(`GET api/reviews/${reviewId}`)).json;
    await ana(`POST api/reviews/${reviewId}/decide`, { decision: "edit", value: 900, revision });
    const { json } = await ben(`POST api/reviews/${reviewId}/decide`, { decision: "approve", revision });
    expect(json).toMatchObject({ error: { code: "review_changed" }, review: { firstAnswer: { value: 900 } } });
  });

  it("claims, releases, and assigns only to reviewers", async () => {
    const { as, ask } = await start();
    const [ana, ben, { reviewId }] = [await as("ana", ["reviewer"]), await as("ben", ["reviewer"]), await ask()];
    await as("shop", ["submitter"]);
    const path = `api/reviews/${reviewId}`;
    await ana(`POST ${path}/claim`);
    expect((await ben(`POST ${path}/claim`)).json.review.claim.by).toBe("ana");
    expect((await ana(`POST ${path}/release`)).json.claim).toBeUndefined();
    expect((await ana(`GET ${path}/assignees`)).json.names).toEqual(["ana", "ben"]);
    expect((await ana(`POST ${path}/assign`, { to: "shop" })).status).toBe(400);
    await ana(`POST ${path}/assign`, { to: "ben" });
    expect((await ben("GET api/reviews?assignee=ben")).json.items).toHaveLength(1);
  });

  it("reveals only with the permission, and records it", async () => {
    const { as, ask, engine } = await start();
    const { reviewId } = await ask(`I am ${EMAIL}`);
    const reveal = `POST api/reviews/${reviewId}/reveal`;
    expect((await (await as("root", ["admin"]))(reveal)).status).toBe(403);
    expect((await (await as("ana", ["reviewer"], true))(reveal)).text).toContain(EMAIL);
    expect((await engine.reviews.trail(reviewId)).slice(1)).toMatchObject([{ action: "revealed", by: "ana" }]);
  });

  it("keeps a queue's reviews, and their runs, from other reviewers", async () => {
    const { as, ask } = await start({ queues });
    const run = await ask("lawsuit", { queue: "legal" });
    const [ana, lena, root] = [
      await as("ana", ["reviewer"], true),
      await as("lena", ["reviewer"]),
      await as("root", ["admin"]),
    ];
    for (const path of ["reviews", `reviews?runId=${run.id}`, "reviews?queue=legal", "runs"])
      expect((await ana(`GET api/${path}`)).json.items).toEqual([]);
    expect((await ana("GET api/reviews/counts")).json.open).toBe(0);
    expect((await ana("GET api/metrics")).text).not.toContain("legal");
    expect((await ana(`GET api/runs/${run.id}`)).status).toBe(404);
    const { revision } = (await lena(`GET api/reviews/${run.reviewId}`)).json;
    expect((await root(`GET api/reviews/${run.reviewId}`)).json.mayDecide).toBe(false);
    const decide = [`POST api/reviews/${run.reviewId}/decide`, { decision: "approve", revision }];
    expect((await root(...decide)).status).toBe(403);
    expect((await lena(...decide)).status).toBe(200);
    for (const late of [await ana(...decide), await ana(`GET api/reviews/${run.reviewId}`)]) {
      expect(late.status).toBe(403);
      expect(late.text).not.toMatch(/lawsuit|lena/);
    }
  });

  it("tells every listener of a change, with one poll between them", async () => {
    const { as, ask, engine } = await start();
    const call = await as("ana", ["reviewer"]);
    const streams = await Promise.all(Array.from({ length: 50 }, () => call("GET api/reviews/stream")));
    const heard = (count) =>
      vi.waitFor(() => expect(streams.map(({ events }) => events.length)).toEqual(streams.map(() => count)), 10_000);
    await heard(1);
    const polls = vi.spyOn(engine.reviews, "counts");
    const { reviewId } = await ask();
    await heard(2);
    await engine.reviews.claim(reviewId, { by: "ben" });
    await heard(3);
    expect(polls.mock.calls.length).toBeLessThan(25);
  });

  it("gives metrics in Prometheus's format, with labels escaped", async () => {
    const { as, ask } = await start();
    await ask("a", { queue: 'odd"queue' });
    const { text } = await (await as("monitor", ["reviewer"]))("GET api/metrics");
    expect(text).toContain('surefoot_reviews_open{queue="odd\\"queue",priority="normal"} 1\n');
    expect(text).toContain('surefoot_runs_total{flow="refund"} 1\n');
  });
});
