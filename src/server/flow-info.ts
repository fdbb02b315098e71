import type { StandardJSONSchemaV1 } from "@standard-schema/spec";
import { EXITS } from "../core/vocabulary.js";
import { arrowsOf, captionOf, type Flow } from "../index.js";
import type { FlowInfo, JsonSchema } from "./api.js";

/** A flow without the last two would drop the reader's doubts about a scan. */
const DOCUMENT_FIELDS = ["text", "ambiguity", "unsure"];

/** Starting a child flow by itself would skip whatever its parent asks a person first. */
export function describeFlows(flows: readonly Flow[]): FlowInfo[] {
  const children = flows.flatMap((flow) =>
    [...flow.nodes.values()].flatMap((node) => (node.kind === "children" ? node.flows : [])),
  );
  return flows.map((flow) => ({ ...describeFlow(flow), mayStart: !children.includes(flow) }));
}

function describeFlow(flow: Flow): Omit<FlowInfo, "mayStart"> {
  const { name, version, start } = flow;
  const input = inputOf(flow);
  const arrows = arrowsOf(flow);
  const exits = EXITS.filter((exit) => arrows.some(({ to }) => to === exit));
  const nodes = [
    ...[...flow.nodes].map(([name, node]) => ({ name, kind: node.kind, caption: captionOf(node) })),
    ...exits.map((name) => ({ name, kind: "exit" as const })),
  ];
  const takesDocuments = DOCUMENT_FIELDS.every((field) => field in Object(input?.properties));
  return { name, version, start, input, takesDocuments, nodes, arrows };
}

function inputOf({ inputSchema }: Flow): JsonSchema | undefined {
  const { jsonSchema } = inputSchema["~standard"] as Partial<StandardJSONSchemaV1.Props>;
  try {
    return jsonSchema?.input({ target: "draft-2020-12", libraryOptions: { unrepresentable: "any" } });
  } catch {
    return undefined;
  }
}
