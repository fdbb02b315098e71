// Reads as much of a JSON Schema as choosing a control needs. The server does the validating.
import { isFields } from "../payload/shapes.js";

export interface Schema {
  readonly type?: string | readonly string[];
  readonly title?: string;
  readonly description?: string;
  readonly format?: string;
  readonly enum?: readonly unknown[];
  readonly const?: unknown;
  readonly default?: unknown;
  readonly minimum?: number;
  readonly maximum?: number;
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly additionalProperties?: Schema | boolean;
  readonly required?: readonly string[];
  readonly items?: Schema;
  readonly anyOf?: readonly Schema[];
  readonly oneOf?: readonly Schema[];
  readonly $ref?: string;
  readonly $defs?: Readonly<Record<string, Schema>>;
}

export interface Shape extends Schema {
  readonly control: "choice" | "text" | "number" | "list" | "group" | "json";
  readonly nullable: boolean;
}

const CONTROLS = new Map<unknown, Shape["control"]>([
  ["string", "text"],
  ["number", "number"],
  ["integer", "number"],
  ["boolean", "choice"],
  ["array", "list"],
  ["object", "group"],
]);

/** Where the schema leaves the type open, the value that was proposed settles it. */
export function shapeOf(given: Schema | undefined, value: unknown, root: Schema | undefined): Shape {
  const resolve = (schema: Schema = {}): Schema => ({ ...root?.$defs?.[schema.$ref?.split("/")[2] ?? ""], ...schema });
  const outer = resolve(given);
  const all = (outer.anyOf ?? outer.oneOf ?? [outer]).map(resolve).flatMap(eachType);
  const options = all.filter((option) => option.type !== "null");
  const nullable = options.length < all.length || value === null;
  const choices = options.map((option) => option.enum ?? (option.const === undefined ? undefined : [option.const]));
  if (choices.length > 0 && choices.every(Boolean)) {
    return { ...outer, nullable, control: "choice", enum: choices.flat().filter((choice) => choice !== null) };
  }
  const held = value == null ? undefined : Array.isArray(value) ? "array" : typeof value;
  const fitting = options.filter((option) => CONTROLS.get(option.type) === CONTROLS.get(held));
  const schema = { ...outer, ...(options.length === 1 ? options[0] : fitting.length === 1 ? fitting[0] : {}) };
  const type = [schema.type].flat().length === 1 ? ([schema.type].flat()[0] ?? held ?? "string") : held;
  const control = CONTROLS.get(type) ?? "text";
  const hasNoKeys = control === "group" && !schema.properties && !(isFields(value) && Object.keys(value).length > 0);
  return {
    ...schema,
    nullable,
    control: hasNoKeys ? "json" : control,
    enum: type === "boolean" ? [true, false] : undefined,
  };
}

function eachType(schema: Schema): Schema[] {
  return Array.isArray(schema.type) ? schema.type.map((type) => ({ ...schema, type })) : [schema];
}

/** Stricter than `Number`, which reads "" as 0 and "0x10" as 16. "1,200" means different amounts to different people. */
export function numberFrom(text: string): number | undefined {
  return /^-?(\d+\.?\d*|\.\d+)$/.test(text.trim()) ? Number(text) : undefined;
}
