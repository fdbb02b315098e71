// OpenAI's strict mode wants every field required and every object closed. An optional field is therefore sent as one
// that may be null, and such nulls are taken out of the answer again.
import type { JSONSchema7 } from "ai";
import { isPlainObject } from "../core/freeze.js";

export type JsonSchema = JSONSchema7;
type Part = JsonSchema | boolean | undefined;

/** Undefined if strict mode cannot say the same, as with a record or a value of any type. */
export function strictForm(root: JsonSchema): JsonSchema | undefined {
  let isPossible = true;
  const each = (parts: Record<string, Part>, change: (part: Part, name: string) => JsonSchema): JsonSchema["$defs"] =>
    Object.fromEntries(Object.entries(parts).map(([name, part]) => [name, change(part, name)]));

  const convert = (part: Part): JsonSchema => {
    const { default: _, oneOf, ...schema } = typeof part === "object" ? part : ({} as JsonSchema);
    const { properties, required = [], items, anyOf = oneOf, definitions, $defs } = schema;
    const isTyped = schema.type || schema.$ref || schema.enum || anyOf;
    if (!isTyped || schema.additionalProperties || schema.allOf || Array.isArray(items)) isPossible = false;
    if (properties) {
      schema.properties = each(properties, (field, name) =>
        required.includes(name) || allowsNull([field], root)
          ? convert(field)
          : { anyOf: [convert(field), { type: "null" }] },
      );
      Object.assign(schema, { required: Object.keys(properties), additionalProperties: false });
    } else if (schema.type === "object") isPossible = false;
    if (items) schema.items = convert(items as Part);
    if (anyOf) schema.anyOf = anyOf.map(convert);
    if (definitions) schema.definitions = each(definitions, convert);
    if ($defs) schema.$defs = each($defs, convert);
    return schema;
  };
  const strict = convert(root);
  return isPossible ? strict : undefined;
}

/** Leaves out each null that stands for an absent optional field. */
export function withoutFillerNulls(value: unknown, root: JsonSchema, parts: Part[] = [root]): unknown {
  const shapes = alternatives(parts, root);
  if (shapes.length === 0) return value;
  if (Array.isArray(value)) {
    const items = shapes.flatMap((shape) => shape.items);
    return value.map((item) => withoutFillerNulls(item, root, items));
  }
  if (!isPlainObject(value)) return value;
  const kept = Object.entries(value).flatMap(([name, field]) => {
    const described = shapes.map((shape) => shape.properties?.[name]);
    const isOptional = shapes.some((shape) => shape.properties?.[name] && !shape.required?.includes(name));
    if (field === null && isOptional && !allowsNull(described, root)) return [];
    return [[name, withoutFillerNulls(field, root, described)]];
  });
  return Object.fromEntries(kept);
}

/** The path of the first field that the schema has no place for. Most schemas would drop it without a word. */
export function strayField(value: unknown, root: JsonSchema, parts: Part[] = [root]): string | undefined {
  const shapes = alternatives(parts, root).filter((shape) => shape.properties || shape.items);
  if (typeof value !== "object" || value === null || shapes.length === 0) return undefined;
  for (const [name, field] of Object.entries(value)) {
    const described = shapes.flatMap(({ items, properties = {}, additionalProperties }) => {
      if (items) return /^\d+$/.test(name) ? items : [];
      return Object.hasOwn(properties, name) ? properties[name] : additionalProperties || [];
    });
    if (described.length === 0) return name;
    const inner = strayField(field, root, described);
    if (inner !== undefined) return `${name}.${inner}`;
  }
  return undefined;
}

function allowsNull(parts: Part[], root: JsonSchema): boolean {
  return alternatives(parts, root).some((shape) => [shape.type].flat().includes("null") || shape.enum?.includes(null));
}

/** The schemas that `parts` stand for, with unions opened and references followed. */
function alternatives(parts: Part[], root: JsonSchema): JsonSchema[] {
  const found = new Set(parts);
  for (const part of found) {
    if (typeof part !== "object") continue;
    const { anyOf = [], oneOf = [], allOf = [], $ref } = part;
    for (const inner of [...anyOf, ...oneOf, ...allOf]) found.add(inner);
    if ($ref) found.add($ref === "#" ? root : { ...root.definitions, ...root.$defs }[$ref.split("/")[2] ?? ""]);
  }
  return [...found].filter((part) => typeof part === "object");
}
