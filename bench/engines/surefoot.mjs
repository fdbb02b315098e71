import { z } from "zod";
import { createEngine, flow } from "../../dist/index.js";
import { AFTER, BEFORE, BODIES, HEAD, item, TAIL } from "../work.mjs";

const data = z.object({ n: z.number(), left: z.boolean(), fields: z.record(z.string(), z.string()) });
const inLine = (names) => Object.fromEntries(names.slice(1).map((next, index) => [names[index], next]));

export async function open({ database, form, encryptionKeys }) {
  const body = BODIES[form];
  // A run's input is not part of its state, so the first node copies it in: the 2 KB are stored twice.
  const withNodes = (name, names) =>
    names.reduce(
      (builder, node, index) => builder.node(node, index === 0 ? (s) => ({ ...s.input, n: 1 }) : body),
      flow(name, { input: data, state: data.partial() }),
    );
  const ten = withNodes("ten", [...HEAD, "left", "right", ...TAIL]).routes("s1", {
    ...inLine(HEAD),
    s5: { rules: [{ when: (s) => s.left, to: "left", reason: "left" }], otherwise: "right" },
    right: TAIL[0],
    ...inLine(["left", ...TAIL, "SUCCESS"]),
  });
  const reviewed = withNodes("reviewed", [...BEFORE, ...AFTER])
    .review("check", { show: () => "approve?" })
    .routes("p1", {
      ...inLine([...BEFORE, "check"]),
      check: { approve: AFTER[0], reject: "ESCALATE" },
      ...inLine([...AFTER, "SUCCESS"]),
    });
  const long = flow("long", {
    input: z.number(),
    state: z.object({ items: z.array(z.string()).default([]) }),
    limits: { steps: 10_000 },
  })
    .node("add", (s) => ({ items: [...s.items, item()] }))
    .routes("add", {
      add: { rules: [{ when: (s) => s.items.length < s.input, to: "add", reason: "more" }], otherwise: "SUCCESS" },
    });
  const engine = await createEngine({ flows: [ten, reviewed, long], database, encryptionKeys });

  return {
    ten: async (key, input) => (await engine.run(ten, input, { key })).state.n,
    pause: (key, input) => engine.run(reviewed, input, { key }),
    async resume(_, run) {
      await engine.reviews.decide(run.reviewId, { decision: "approve", by: "bench" });
      return (await engine.wait(run.id)).state.n;
    },
    long: async (key, steps) => (await engine.run(long, steps, { key })).state.items.length,
    close: () => engine.close(),
  };
}
