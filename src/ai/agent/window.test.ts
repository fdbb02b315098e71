import { expect, test } from "vitest";
import { windowOf } from "./window.js";

const history = (output) => [
  { role: "user", content: "Look." },
  { role: "assistant", content: [{ type: "tool-call", toolCallId: "1", toolName: "look", input: {} }] },
  { role: "tool", content: [{ type: "tool-result", toolCallId: "1", toolName: "look", output }] },
];

test("a large image is not mistaken for a long text", () => {
  const image = { type: "image-data", mediaType: "image/png", data: "iVB0".repeat(250_000) };
  const messages = history({ type: "content", value: [image] });
  expect(windowOf(messages, 8000)).toEqual(messages);
});

test("with no room at all, the last turn is kept and its result cut between characters", () => {
  const [, , result] = windowOf(history({ type: "text", value: `a${"😀".repeat(9999)}` }), 0);
  expect(result.content[0].output.value).toMatch(/^a😀{99}\n\(Cut/u);
});
