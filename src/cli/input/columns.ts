import { SurefootError } from "../../index.js";
import { coerce, type Habits, isRecord, spell } from "./coerce.js";
import { isLooseTextName, isRowIdName, isSubjectName, isTextName, listed, plainName, quoted } from "./names.js";
import { ANY, type InputShape } from "./shape.js";
import { badInput, type Outcome } from "./source.js";

/** Where one column of a table, or one key of a JSON object, goes in the input. */
export interface Column {
  readonly index: number;
  /** Empty when the column is the whole input. */
  readonly path: readonly string[];
  readonly shape: InputShape;
  habits?: Habits;
}

export interface Mapping {
  readonly columns: readonly Column[];
  readonly text?: number;
  readonly subject?: number;
  readonly id?: number;
  readonly unused: readonly string[];
  /** Required fields that no column fills. */
  readonly missing: readonly string[];
  /** Columns that compete for one field. */
  readonly rivals: readonly string[];
}

export function isBlank(value: unknown): boolean {
  return value === null || value === undefined || (typeof value === "string" && value.trim() === "");
}

export function mapColumns(names: readonly string[], shape: InputShape, chosen?: string): Mapping {
  const where = (test: (name: string) => boolean): number[] => names.flatMap((name, i) => (test(name) ? [i] : []));
  const wholeInput = shape.type !== "object" && (shape.type !== "any" || chosen !== undefined);
  const textField = shape.fields.find(({ name }) => name === shape.textField);
  const picked = chosen === undefined ? undefined : where((name) => plainName(name) === plainName(chosen));
  const columns = names.flatMap((name, index): Column[] => {
    const target = wholeInput || picked?.includes(index) ? undefined : findField(name, shape);
    return target && !(picked && target.shape === textField) ? [{ index, ...target }] : [];
  });
  const free = (test: (name: string) => boolean): number[] => where(test).filter((i) => !isUsed(columns, i));

  let text = columns.find((column) => column.shape === textField)?.index;
  let subject: number | undefined;
  if (text === undefined && (wholeInput || textField)) {
    const guesses = [isTextName, isLooseTextName, isSubjectName].map(free);
    const candidates = picked ?? guesses.find((found) => found.length > 0) ?? [];
    for (const index of candidates) {
      columns.push({ index, path: textField ? [textField.name] : [], shape: textField ?? shape });
    }
    [text] = candidates;
    if (!picked) [subject] = free(isSubjectName);
  }
  const [id] = [...where((name) => plainName(name) === "id"), ...where(isRowIdName)];
  if (shape.open && !wholeInput) {
    for (const index of free((name) => name.trim() !== "")) {
      if (index !== subject) columns.push({ index, path: [String(names[index]).trim()], shape: ANY });
    }
  }

  const nameOf = (index: number): string => String(names[index]).trim();
  const targets = columns.map(({ path }) => path.join("\0"));
  const contested = targets.find((target, position) => targets.indexOf(target) !== position);
  const unfilled = shape.fields.filter(({ name, required }) => required && !columns.some((c) => c.path[0] === name));
  return {
    columns,
    text,
    subject,
    id,
    unused: free((name) => name.trim() !== "").flatMap((i) => (i === id || i === subject ? [] : nameOf(i))),
    missing: wholeInput && text === undefined ? ["text"] : unfilled.map(({ name }) => name),
    rivals: columns.filter((_, position) => targets[position] === contested).map(({ index }) => nameOf(index)),
  };
}

function isUsed(columns: readonly Column[], index: number): boolean {
  return columns.some((column) => column.index === index);
}

/** A dotted name, such as `customer_info.plan`, reaches into an object field. */
function findField(name: string, shape: InputShape): Pick<Column, "path" | "shape"> | undefined {
  const named = (wanted: string) =>
    shape.fields.find((field) => field.name === wanted) ??
    shape.fields.find((field) => plainName(field.name) === plainName(wanted));
  const field = named(name) ?? named(name.replace(/\([^()]*\)\s*$/, ""));
  if (field) return { path: [field.name], shape: field };
  const [head = "", ...rest] = name.split(".");
  const parent = named(head);
  if (parent?.type !== "object" || rest.length === 0) return undefined;
  const child = rest.join(".").trim();
  const inner = findField(child, parent) ?? (parent.open ? { path: [child], shape: ANY } : undefined);
  return inner && { path: [parent.name, ...inner.path], shape: inner.shape };
}

/** Refuses names that fill a field twice or leave the flow without what it needs. */
export function checkMapping(mapping: Mapping, names: readonly string[], owner: string, chosen?: string): void {
  const { rivals, missing, text, columns } = mapping;
  const refuse = (problem: string, remedy: string): never => {
    throw new SurefootError("invalid_file", `${owner} ${problem}`, remedy);
  };
  const found = `It has: ${listed(names.filter((name) => name.trim())) || "nothing"}.`;
  if (rivals.length > 0) {
    refuse(`has ${listed(rivals)} for the same field.`, "Choose the text with --column, or rename all but one.");
  }
  if (chosen !== undefined && text === undefined) {
    refuse(`has no ${quoted(chosen)} to take the text from. ${found}`, "Pass one of these to --column.");
  }
  if (missing.length > 0 || columns.length === 0) {
    const remedy = text === undefined ? "Name the text with --column, or add what is missing." : "Add what is missing.";
    refuse(`has nothing for ${listed(missing) || "any field of the flow"}. ${found}`, remedy);
  }
}

export function buildInput(mapping: Mapping, values: readonly unknown[]): Outcome & { input: unknown } {
  const valueAt = (index: number | undefined): unknown => (index === undefined ? undefined : values[index]);
  let input: unknown = {};
  for (const { index, path, shape, habits } of mapping.columns) {
    const raw = index === mapping.text ? withSubject(valueAt(mapping.subject), values[index]) : values[index];
    const value = coerce(raw, shape, path.join(".") || "text", habits);
    if (value !== undefined) input = withValue(input, path, value);
    else if (path.length === 0) throw badInput("The text is empty.", "Fill it in, or remove the row.");
  }
  const id = valueAt(mapping.id);
  const usable = typeof id === "string" ? !isBlank(id) : Number.isSafeInteger(id);
  return usable ? { input, id: String(id).trim() } : { input };
}

function withSubject(subject: unknown, body: unknown): unknown {
  if (isBlank(subject) || isRecord(subject) || isRecord(body) || Array.isArray(body)) return body;
  return isBlank(body) ? subject : `${spell(subject).trim()}\n\n${spell(body).trim()}`;
}

function withValue(target: unknown, [key, ...rest]: readonly string[], value: unknown): unknown {
  if (key === undefined) return isRecord(target) && isRecord(value) ? { ...target, ...value } : value;
  const record = isRecord(target) ? target : {};
  return { ...record, [key]: withValue(record[key], rest, value) };
}
