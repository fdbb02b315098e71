import { randomBytes } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { trace } from "@opentelemetry/api";
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { newDatabase, open } from "../engine/fixtures/engines.js";
import { extractionFlow, routingFlow, supportFlow } from "./index.js";

const PLANTED = [
  "Adaeze",
  "Okonkwo",
  "a.okonkwo@example.com",
  "7946 0958",
  "4242 4242",
  "C-77310",
  "MRN-0048213",
  "1961-03-17",
  "Larkspur",
];
const CONTACT = "My name is Adaeze Okonkwo, of 14 Larkspur Road. Write to a.okonkwo@example.com or call 020 7946 0958.";
const NOTE = `Patient: Adaeze Okonkwo
MRN: MRN-0048213
DOB: 1961-03-17
Visit date: 03/04/2026
Diagnosis: I10
BP 128/82, pulse 72
Mrs Okonkwo asks for results at a.okonkwo@example.com or 020 7946 0958.`;

const plantedIn = (text: string) => PLANTED.filter((value) => text.includes(value));
const bytesOf = (database: string) =>
  ["", "-wal"].map((end) => (existsSync(database + end) ? readFileSync(database + end, "latin1") : "")).join("");

/** Takes each workflow through a review, a failure where it can have one, and a decision. Returns all that is shown. */
async function exercise(options = {}) {
  const exporter = new InMemorySpanExporter();
  trace.setGlobalTracerProvider(new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }));
  onTestFinished(() => trace.disable());
  const [database, shown] = [newDatabase(), []];
  const createTicket = ({ message }) => Promise.reject(new Error(`Could not file: ${message}`));
  const notify = [{ name: "all", send: async (notice) => void shown.push(notice) }];
  const engine = await open([supportFlow({ createTicket }), routingFlow(), extractionFlow()], {
    database,
    notify,
    ...options,
  });
  const runs = await Promise.all([
    engine.run("support", {
      input: `You charged card 4242 4242 4242 4242 twice. ${CONTACT}`,
      customer_id: "C-77310",
      customer_info: { name: "Adaeze Okonkwo" },
    }),
    engine.run("routing", { input: `Please refund £39.99 for order B-20417, it arrived cracked. ${CONTACT}` }),
    engine.run("routing", { input: `Delete all the data you hold about me. ${CONTACT}` }),
    engine.run("extraction", { name: "Okonkwo.txt", text: NOTE }),
  ]);
  for (const { reviewId, id, status } of runs) {
    shown.push(await engine.reviews.form(reviewId));
    const decision = status === "waiting" ? "escalate" : "approve";
    shown.push(await engine.reviews.decide(reviewId, { decision, by: "ana", note: "Spoke to Adaeze Okonkwo." }));
    const { error, output } = await engine.wait(id);
    shown.push(
      error,
      await engine.redact(id, output),
      await engine.spans(id),
      await engine.history(id),
      await engine.reviews.trail(reviewId),
    );
  }
  shown.push(
    await engine.reviews.list(),
    await engine.reviews.list({ status: "decided" }),
    await engine.list(),
    await engine.report(),
  );
  for await (const record of engine.decisions()) shown.push(record);
  await vi.waitFor(() => expect(shown.filter((item) => item?.event === "closed")).toHaveLength(4));
  const spans = exporter.getFinishedSpans().map(({ name, attributes, status }) => ({ name, attributes, status }));
  expect(spans.length).toBeGreaterThan(20);
  return { engine, database, runs, shown: JSON.stringify([shown, spans]) };
}

describe("personal values planted in all three workflows", () => {
  it("are in nothing meant for reviewers or operators, and are gone from the file after erasure", async () => {
    const { engine, database, runs, shown } = await exercise();
    expect(shown).toContain("charged card");
    expect(plantedIn(shown)).toEqual([]);
    expect(plantedIn(bytesOf(database))).toEqual(PLANTED);
    await Promise.all(runs.map(({ requestId }) => engine.erase(requestId)));
    expect(plantedIn(bytesOf(database))).toEqual([]);
  });

  it("are never in the file with encryption on", async () => {
    const { database } = await exercise({ encryptionKeys: [randomBytes(32).toString("base64")] });
    expect(plantedIn(bytesOf(database))).toEqual([]);
  });
});
