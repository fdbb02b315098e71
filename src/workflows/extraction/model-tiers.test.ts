import { MockLanguageModelV3 } from "ai/test";
import { expect, test } from "vitest";
import { start } from "./fixtures/engine.js";
import { CLEAR, HEAD } from "./fixtures/notes.js";

const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };
const answering = (answer) =>
  new MockLanguageModelV3({
    doGenerate: async () => ({
      content: [{ type: "text", text: JSON.stringify(answer) }],
      finishReason: { unified: "stop" },
      usage,
      warnings: [],
    }),
  });

test("the stronger model gets the reviewed examples, and may leave fields empty", async () => {
  const { fields } = CLEAR.plain;
  const [model, strongerModel] = [
    answering({ ...fields, patient_id: "P-9999" }),
    answering({ ...fields, pulse: null }),
  ];
  const { run, decide } = await start({ model, strongerModel });
  await decide(await run(`${HEAD}Seen in the annexe.`, { ambiguity: "handwriting" }), "approve");
  expect((await run(HEAD)).output.fields).toEqual(fields);
  const lastPrompt = ({ doGenerateCalls }) => JSON.stringify(doGenerateCalls.at(-1).prompt);
  expect(lastPrompt(strongerModel)).toContain("annexe");
  expect(lastPrompt(model)).not.toContain("annexe");
});
