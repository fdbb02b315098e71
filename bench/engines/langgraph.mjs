import { Annotation, Command, DeltaChannel, END, interrupt, START, StateGraph } from "@langchain/langgraph";
import { AFTER, BEFORE, BODIES, HEAD, item, TAIL } from "../work.mjs";

const inLine = (graph, names) =>
  names.slice(1).reduce((built, next, index) => built.addEdge(names[index], next), graph);

/** The SQLite checkpointer keeps its own settings, under which it does not sync each step. */
export async function open({ database, form, durability }) {
  const Saver = database.startsWith("postgres://")
    ? (await import("@langchain/langgraph-checkpoint-postgres")).PostgresSaver
    : (await import("@langchain/langgraph-checkpoint-sqlite")).SqliteSaver;
  const checkpointer = Saver.fromConnString(database);
  await checkpointer.setup();
  const config = (thread_id) => ({ configurable: { thread_id }, durability, recursionLimit: 2000 });
  const body = BODIES[form];
  // The whole state is cheapest in one channel. Changes need a channel per field.
  const isWhole = form === "whole";
  const channels = isWhole ? { data: Annotation() } : { n: Annotation(), left: Annotation(), fields: Annotation() };
  const [wrap, unwrap] = isWhole ? [(data) => ({ data }), (s) => s.data] : [(s) => s, (s) => s];
  const withNodes = (names) =>
    names.reduce(
      (graph, name) => graph.addNode(name, (s) => wrap(body(unwrap(s)))),
      new StateGraph(Annotation.Root(channels)),
    );

  const branching = inLine(withNodes([...HEAD, "go_left", "go_right", ...TAIL]), [START, ...HEAD])
    .addConditionalEdges("s5", (s) => (unwrap(s).left ? "go_left" : "go_right"), ["go_left", "go_right"])
    .addEdge("go_right", TAIL[0]);
  const ten = inLine(branching, ["go_left", ...TAIL, END]).compile({ checkpointer });
  const pausing = withNodes([...BEFORE, ...AFTER]).addNode("check", () => interrupt("approve?") && {});
  const reviewed = inLine(pausing, [START, ...BEFORE, "check", ...AFTER, END]).compile({ checkpointer });
  const items = new DeltaChannel((list, writes) => list.concat(...writes));
  const long = new StateGraph(Annotation.Root({ items, steps: Annotation() }))
    .addNode("add", () => ({ items: [item()] }))
    .addEdge(START, "add")
    .addConditionalEdges("add", (s) => (s.items.length < s.steps ? "add" : END))
    .compile({ checkpointer });

  return {
    ten: async (id, input) => unwrap(await ten.invoke(wrap(input), config(id))).n,
    pause: (id, input) => reviewed.invoke(wrap(input), config(id)),
    async resume(id) {
      return unwrap(await reviewed.invoke(new Command({ resume: true }), config(id))).n;
    },
    long: async (id, steps) => (await long.invoke({ steps }, config(id))).items.length,
    close: () => (checkpointer.db ? checkpointer.db.close() : checkpointer.end()),
  };
}
