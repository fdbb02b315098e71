import { expect, it } from "vitest";
import { open } from "../../../engine/fixtures/engines.js";
import { routingFlow } from "../flow.js";
import { refund } from "./refund.js";

const routing = routingFlow();

it.each([
  ["My printer says it is offline and nothing comes out.", "completed", "Check the printer"],
  ["Could you tell me where to download my invoice for March? Cheers, Dan", "completed", "invoice"],
  ["My charger sparked and smells of burning.", "needs_human", "Stop using"],
  ["Refund $20 for order 1234 or my lawyer will call.", "restricted", "member of our team"],
  ["There is an unauthorised charge of $20 on order 1234", "needs_human", "member of our team"],
  ["What is the tallest mountain in Peru?", expect.stringMatching(/low_confidence|unknown_type/), "a refund"],
])("routes %j", async (input, reason, words) => {
  const run = await (await open(routing)).run(routing, { input });
  expect(run).toMatchObject({ reason, output: { answer: expect.stringContaining(words) } });
});

it("stores the ticket that it names", async () => {
  const engine = await open(routing);
  const { output } = await engine.run(routing, { input: "I dropped my phone and the screen is cracked." });
  const [ticket] = await engine.records.list("tickets");
  expect(output.answer).toContain(`opened ticket ${ticket.id}`);
});

it("takes a vague request to a refund, which is recorded only once approved", async () => {
  const engine = await open(routing);
  const { requestId } = await engine.run(routing, { input: "I have a question about the thing from last week." });
  expect((await engine.reply(requestId, { input: "a refund" })).reason).toBe("needs_details");
  const run = await engine.reply(requestId, { input: "B-20417, £39.99" });
  expect(await engine.records.list("refunds")).toEqual([]);
  const { payload } = await engine.reviews.get(run.reviewId);
  expect(payload.details).toEqual({ order: expect.stringMatching(/^\[\w+_1\]$/), amount: "£39.99" });
  expect(payload.message).toContain(payload.details.order);
  await engine.reviews.decide(run.reviewId, { decision: "approve", by: "lead" });
  const { output } = await engine.wait(run.id);
  const [record] = await engine.records.list("refunds");
  expect(record.value).toMatchObject({ order: "B-20417", amount: "£39.99" });
  expect(output.answer).toContain(record.id);
});

it.each([
  [["Refund order #A-1234, 1.299,50 €."], { order: "A-1234", amount: "1.299,50 €" }],
  [["Order number: 5521. I paid $30 but it was $20", "$10"], { order: "5521", amount: "$10" }],
  [["Refund order 1234 $20"], { order: "1234", amount: "$20" }],
  [["Refund order 1234, CA$60"], { order: "1234", amount: "CA$60" }],
  [["Refund half of order 1234, it was £80", "£40"], { order: "1234", amount: "£40" }],
  [["Refund £80 for order 1234", "Sorry, only half"], undefined],
  [["Refund order 1234 less £5"], undefined],
  [["Refund order 1234, 3 x £9.99"], undefined],
  [["Refund order 1234, I had a £10 coupon"], undefined],
  [["You charged me £55 for order 1234"], undefined],
  [["Keep order 1234 and refund the other one", "£25"], undefined],
  [["Refund £0.00 for order 1234"], undefined],
  [["Refund £12.345 for order 1234"], undefined],
  [["Refund 1 299 € for order 1234"], undefined],
  [["Refund $5k for order 1234"], undefined],
  [["Order 5521. I paid $30 but it was $20"], undefined],
  [["Refund $30 for order 111 and order 222"], undefined],
  [["Refund $30 for my order 12/03/2024"], undefined],
  [["Refund $30 for my order 2024-03-12"], undefined],
  [["Refund my order 5521", "39.99"], undefined],
])("reads %j without guessing", async (messages, data) => {
  expect((await refund.handle({ messages }, {})).data).toEqual(data);
});

it.each([
  [["I do NOT want a refund for order A-555 (£20), I just want the wifi to work"], true],
  [["I'm not asking for my money back on order 5521, £20"], true],
  [["Please don’t refund the £20 for order 5521"], true],
  [["Send a new one instead of a refund. Order 5521, £20"], true],
  [["Order 5521, £20. A refund isn't necessary"], true],
  [["Refund order 5521", "£20, but actually no need for a refund"], true],
  [["I don't want it, refund £20 for order 5521"], false],
  [["I don't need this and want a refund of £20 for order 5521"], false],
  [["I have not received my refund of £20 for order 5521"], true],
  [["You refunded £20 for order 5521, when will I see it?"], true],
  [["Would I get a refund of £20 for order 5521?"], true],
  [["Refund £20 for order 5521 to a different card"], true],
  [["No refund, thanks", "On second thoughts, refund £20 for order 5521"], false],
])("hands %j to a person only if it may not ask for a new refund", async (messages, isDoubtful) => {
  const { handoff, action } = await refund.handle({ messages }, {});
  expect([handoff !== undefined, action === undefined]).toEqual([isDoubtful, isDoubtful]);
});
