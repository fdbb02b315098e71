import type { StandardJSONSchemaV1 } from "@standard-schema/spec";
import type { z } from "zod";
import { EXITS } from "../core/vocabulary.js";
import { arrowsOf, captionOf, type Engine, type Flow, SurefootError } from "../index.js";
import type { FlowInfo, JsonSchema } from "./api.js";

/** A flow without the last two would drop the reader's doubts about a scan. */
const DOCUMENT_FIELDS = ["text", "ambiguity", "unsure"];

/** JSON Schema has no `Date`. Other libraries than zod ignore these. */
const ZOD_OPTIONS = {
  unrepresentable: "any",
  override({ zodSchema, jsonSchema }: { zodSchema: z.core.$ZodType; jsonSchema: object }): void {
    if (zodSchema._zod.def.type === "date") Object.assign(jsonSchema, { type: "string", format: "date-time" });
  },
};

/** Starting a child flow by itself would skip whatever its parent asks a person first, so it has to be named. */
export function describeFlows(flows: readonly Flow[], startable?: readonly string[]): FlowInfo[] {
  const unknown = startable?.find((name) => !flows.some((flow) => flow.name === name));
  if (unknown !== undefined)
    throw new SurefootError("invalid_option", `startable names "${unknown}", which is not a flow here.`, "Correct it.");
  const children = flows.flatMap((flow) =>
    [...flow.nodes.values()].flatMap((node) => (node.kind === "children" ? node.flows : [])),
  );
  // By name, because a start takes the newest version, whichever one is the child.
  const mayStart = (name: string): boolean => startable?.includes(name) ?? !children.some((one) => one.name === name);
  return flows.map((flow) => ({ ...describeFlow(flow), mayStart: mayStart(flow.name) }));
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
    return jsonSchema?.input({ target: "draft-2020-12", libraryOptions: ZOD_OPTIONS });
  } catch {
    return undefined;
  }
}

/** With no version, the newest. */
export function flowOf({ flows }: Engine, { flow, version }: { flow: string; version?: number }): Flow | undefined {
  return flows.find((known) => known.name === flow && known.version === (version ?? known.version));
}
