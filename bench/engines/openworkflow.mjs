// Without polling, whose sleeps would set the pace: each run is claimed by a tick, and its end is seen at the backend.
import { OpenWorkflow } from "openworkflow";
import { AFTER, BEFORE, BODIES, HEAD, item, TAIL } from "../work.mjs";

export async function open({ database, form }) {
  const backend = database.startsWith("postgres://")
    ? await (await import("openworkflow/postgres")).BackendPostgres.connect(database)
    : (await import("openworkflow/sqlite")).BackendSqlite.connect(database);
  const client = new OpenWorkflow({ backend });
  async function through(step, names, before) {
    let state = before;
    for (const name of names) state = { ...state, ...(await step.run({ name }, () => BODIES[form](state))) };
    return state;
  }
  const ten = client.defineWorkflow({ name: "ten" }, async ({ input, step }) => {
    const state = await through(step, HEAD, input.state);
    return (await through(step, [state.left ? "left" : "right", ...TAIL], state)).n;
  });
  const reviewed = client.defineWorkflow({ name: "reviewed" }, async ({ input, step }) => {
    const state = await through(step, BEFORE, input.state);
    await step.waitForSignal({ signal: input.id, timeout: "1d" });
    return (await through(step, AFTER, state)).n;
  });
  const long = client.defineWorkflow({ name: "long" }, async ({ input, step }) => {
    const items = [];
    while (items.length < input.steps) items.push(await step.run({ name: `add ${items.length}` }, item));
    return items.length;
  });

  const listeners = new Map();
  for (const name of ["completeWorkflowRun", "sleepWorkflowRun", "failWorkflowRun"]) {
    const stop = backend[name].bind(backend);
    backend[name] = async (parameters) => {
      const run = await stop(parameters);
      listeners.get(run.input.id)(run.output);
      return run;
    };
  }
  async function untilStopped(id, submit) {
    const stopped = new Promise((resolve) => listeners.set(id, resolve));
    await submit();
    const worker = client.newWorker();
    for (let claimed = 0; claimed === 0; ) claimed = await worker.tick();
    return stopped.finally(() => listeners.delete(id));
  }

  return {
    ten: (id, state) => untilStopped(id, () => ten.run({ id, state })),
    pause: (id, state) => untilStopped(id, () => reviewed.run({ id, state })),
    resume: (id) => untilStopped(id, () => client.sendSignal({ signal: id, data: true })),
    long: (id, steps) => untilStopped(id, () => long.run({ id, steps })),
    close: () => backend.stop(),
  };
}
