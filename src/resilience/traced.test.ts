import { expect, test, vi } from "vitest";
import { traced } from "../index.js";

async function spanOf(input, fn = () => {}) {
  const onSpan = vi.fn();
  await traced(fn, { name: "tool", onSpan })(input).catch(() => {});
  return onSpan.mock.calls[0][0];
}

const circular = { big: 1n };
Object.assign(circular, { self: circular });
const hostile = {
  get value() {
    throw new Error("no");
  },
};

test.each([undefined, circular, 10n, Symbol("s"), hostile, new Date(Number.NaN)].map((value) => ({ value })))(
  "odd value %# goes in and comes out, in one call",
  async ({ value }) => {
    const send = vi.fn((input) => input);
    expect(await traced(send, { onSpan: () => {} })(value)).toBe(value);
    expect(send).toHaveBeenCalledOnce();
  },
);

test.each([
  ["throws", () => JSON.parse("{")],
  ["rejects", () => Promise.reject(new Error("sink"))],
  ["hangs", () => new Promise(() => {})],
])("a sink that %s changes neither a result nor an error", async (_, onSpan) => {
  const own = new Error("own");
  expect(await traced(() => 1, { onSpan })()).toBe(1);
  await expect(traced(() => Promise.reject(own), { onSpan })()).rejects.toBe(own);
});

test("a secret or an emoji on the cut is never shown in part", async () => {
  for (let length = 175; length <= 200; length++) {
    const lead = `${"a ".repeat(100).slice(0, length)} `;
    expect((await spanOf(`${lead}4111 1111 1111 1111 and more text`)).input).not.toContain("41");
    const { input } = await spanOf(`${lead}${"👩‍👩‍👧".repeat(5)}`);
    expect(input.length).toBeLessThanOrEqual(200);
    expect(input).toMatch(/^[a ]*(👩‍👩‍👧)*…$/u);
  }
});

test("masking that shortens a long text does not bring its unchecked end into view", async () => {
  for (let length = 1960; length <= 1995; length++) {
    const { input } = await spanOf(`Bearer ${"aB3x".repeat(500).slice(0, length)} 4111 1111 1111 1111 and more`);
    expect(input).not.toContain("4111");
  }
});

test("a private key that is longer than the excerpt is masked", async () => {
  const key = `-----BEGIN PRIVATE KEY-----\n${`${"MIIEvQIBADANBgkq".repeat(4)}\n`.repeat(50)}-----END PRIVATE KEY-----`;
  expect((await spanOf(key)).input).not.toContain("MIIE");
});

test("the details of a thrown object survive, masked", async () => {
  const span = await spanOf(1, () => Promise.reject({ code: 42, to: [["ana@example.com"]] }));
  expect(span).toMatchObject({ success: false, error: '{"code":42,"to":[["[EMAIL]"]]}' });
});

test("an error's causes are shown, masked", async () => {
  const error = new Error("fetch failed", { cause: new Error("no mailbox ana@example.com") });
  expect((await spanOf(1, () => Promise.reject(error))).error).toMatch(/fetch failed.*no mailbox \[EMAIL]/);
});
