import { Mastra } from "@mastra/core/mastra";
import { createStep, createWorkflow } from "@mastra/core/workflows";
import { z } from "zod";
import { AFTER, BEFORE, BODIES, HEAD, item, TAIL } from "../work.mjs";

async function storageFor(database) {
  if (!database.startsWith("postgres://")) {
    return new (await import("@mastra/libsql")).LibSQLStore({ id: "bench", url: `file:${database}` });
  }
  return new (await import("@mastra/pg")).PostgresStore({ id: "bench", connectionString: database });
}

/** A step's output is the next one's input, so in the "changed" form the unchanged fields are simply not passed on. */
export async function open({ database, form }) {
  const storage = await storageFor(database);
  const untyped = { inputSchema: z.any(), outputSchema: z.any() };
  const step = (id, execute = async ({ inputData }) => BODIES[form](inputData)) =>
    createStep({ id, ...untyped, execute });
  const inLine = (workflow, names) => names.reduce((built, name) => built.then(step(name)), workflow);
  const begin = (id) => createWorkflow({ id, ...untyped });

  const goes =
    (side) =>
    async ({ getInitData }) =>
      getInitData().left === side;
  const joined = inLine(begin("ten"), HEAD)
    .branch([
      [goes(true), step("left")],
      [goes(false), step("right")],
    ])
    .then(step(TAIL[0], async ({ inputData }) => BODIES[form](inputData.left ?? inputData.right)));
  const ten = inLine(joined, TAIL.slice(1)).commit();
  const check = step("check", async ({ inputData, resumeData, suspend }) => (resumeData ? inputData : suspend({})));
  const reviewed = inLine(inLine(begin("reviewed"), BEFORE).then(check), AFTER).commit();
  const add = step("add", async ({ inputData, state, setState }) => {
    await setState({ items: [...state.items, item()] });
    return { steps: inputData.steps, length: state.items.length + 1 };
  });
  const long = begin("long")
    .dountil(add, async ({ inputData }) => inputData.length >= inputData.steps)
    .commit();
  new Mastra({ storage, logger: false, workflows: { ten, reviewed, long } });
  await storage.init();

  const start = async (workflow, runId, options) => (await workflow.createRun({ runId })).start(options);
  return {
    ten: async (id, inputData) => (await start(ten, id, { inputData })).result.n,
    pause: (id, inputData) => start(reviewed, id, { inputData }),
    async resume(runId) {
      return (await (await reviewed.createRun({ runId })).resume({ step: "check", resumeData: { approved: true } }))
        .result.n;
    },
    long: async (id, steps) =>
      (await start(long, id, { inputData: { steps }, initialState: { items: [] } })).result.length,
    close: () => storage.close?.(),
  };
}
