import { expect, it, vi } from "vitest";
import { z } from "zod";
import { flow } from "../../src/index.js";
import { EMAIL, start } from "../server/harness.js";

const order = flow("order", { input: z.string(), state: z.object({ amount: z.number().default(0) }) })
  .node("greet", (s, ctx) => ctx.scope.write(`Hello ${s.input}`))
  .event("paid", { into: "amount", timeout: "1h" })
  .node("thank", (s, ctx) => {
    if (s.amount < 0) throw new Error("Not a payment.");
    ctx.scope.write("Thanks");
  })
  .routes("greet", { greet: "paid", paid: { received: "thank" }, thank: "SUCCESS" });

async function ordered() {
  const site = await start({ flows: [order] });
  const shop = await site.as("shop", ["submitter"]);
  const { id } = (await shop("POST api/runs", { flow: "order", input: EMAIL })).json;
  return { ...site, shop, id, path: `api/runs/${id}` };
}

const texts = ({ events }) => events.filter(({ event }) => event === "text").map(({ text }) => text);

it("streams text to the run's own submitter alone, and resumes at Last-Event-ID", async () => {
  const { as, shop, path } = await ordered();
  const own = await shop(`GET ${path}/stream`);
  const staff = await (await as("root", ["admin"], true))(`GET ${path}/stream`);
  await vi.waitFor(() => expect(texts(own)).toEqual([`Hello ${EMAIL}`]));
  const admin = await as("payments", ["admin"]);
  expect((await admin(`POST ${path}/events`, { event: "paid", value: 5 })).status).toBe(202);
  await Promise.all([own.closed, staff.closed]);
  expect(own.events.slice(-1)).toMatchObject([{ event: "status", exit: "SUCCESS" }]);
  expect(own.events.some(({ event }) => event === "event")).toBe(false);
  expect([texts(staff), staff.events.at(-2).name]).toEqual([[], "ended"]);

  const { cursor } = own.events.find(({ event }) => event === "text");
  const resumed = await shop(`GET ${path}/stream`, undefined, { "last-event-id": cursor });
  await resumed.closed;
  expect(texts(resumed)).toEqual(["Thanks"]);
  expect((await shop(`GET ${path}/stream`, undefined, { "last-event-id": "99.1" })).status).toBe(400);
});

it("refuses an event that is unknown, does not fit, or comes from the run's own submitter", async () => {
  const { as, shop, path } = await ordered();
  const send = async (call, event, value) => (await call(`POST ${path}/events`, { event, value })).status;
  const admin = await as("payments", ["admin"]);
  expect([await send(admin, "payd", 5), await send(admin, "paid", "5"), await send(shop, "paid", 5)]).toEqual([
    404, 400, 403,
  ]);
});

it("lets an admin continue an escalated run, which closes its review", async () => {
  const { as, engine, shop, id, path } = await ordered();
  const admin = await as("root", ["admin"]);
  expect((await admin(`POST ${path}/fork`)).status).toBe(409);
  await admin(`POST ${path}/events`, { event: "paid", value: -1 });
  await engine.wait(id);
  expect([(await admin(`GET ${path}`)).json.mayFork, (await shop(`GET ${path}`)).json.mayFork]).toEqual([true, false]);
  expect((await admin(`POST ${path}/fork`, { state: { amount: "1" } })).status).toBe(400);
  expect((await admin(`POST ${path}/fork`, { state: { amount: 1 } })).json).toMatchObject({
    exit: "SUCCESS",
    forkOf: id,
  });
  expect(await engine.reviews.list()).toEqual([]);
});
