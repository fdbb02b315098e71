import type { Model } from "../../ai/index.js";
import { refuseUnknown } from "../../core/options.js";
import {
  type Check,
  type DateOrder,
  type EffectCall,
  type Registry,
  type Schema,
  SurefootError,
  type Tier,
} from "../../index.js";
import type { ClinicalRecord } from "./clinical/schema.js";
import { clinicalSubject } from "./clinical/subject.js";
import type { JsonSchema, Values } from "./fields.js";
import { type Subject, subjectOf } from "./subject.js";

export interface ReviewedExample {
  readonly text: string;
  readonly fields: Values;
}

export interface ExtractionRequest {
  readonly text: string;
  /** Similar documents that a person has checked. The first tier gets none. */
  readonly examples: readonly ReviewedExample[];
}

export interface ExtractedRecord<Fields = ClinicalRecord> {
  /** The same for the same text and fields, so that a document which comes twice is one record. */
  readonly id: string;
  readonly source: string | null;
  readonly reviewed_by: string | null;
  readonly fields: Fields;
}

export interface ExtractionOptions<Fields = ClinicalRecord> {
  /** A Standard Schema or a JSON Schema of an object. By default, that of a clinical visit. */
  readonly schema?: Schema<unknown, Fields> | JsonSchema;
  /** Asked first with a prompt made from the schema, and then with reviewed examples. */
  readonly model?: Model;
  /** Takes the second attempt in place of `model`. */
  readonly strongerModel?: Model;
  /** In place of models. With neither, the label reader is the only tier. */
  readonly tiers?: readonly Tier<ExtractionRequest>[];
  /** Added to the built-in checks. Their vetoes bind reviewers too. */
  readonly checks?: readonly Check<Partial<Fields>, { readonly text: string }>[];
  /** Takes each record in place of the local table. */
  readonly sink?: (record: ExtractedRecord<Fields>, call: EffectCall) => unknown;
  /** For the clinical schema: gives `{ patient_name, date_of_birth }` for a known ID. */
  readonly patients?: Registry;
  /** Fields that need not stand in the document. */
  readonly inferred?: readonly string[];
  /** Fields whose values are masked for reviewers. */
  readonly sensitive?: readonly string[];
  readonly dateOrder?: DateOrder;
  readonly threshold?: number;
  readonly urgentBelow?: number;
  /** The share of the fields that no person is asked about which may be wrong. */
  readonly errorBudget?: number;
  /** By default "extraction". */
  readonly name?: string;
  /** The collection of records. By default the flow's name. */
  readonly table?: string;
}

export interface Setup extends Subject, Omit<ExtractionOptions<Values>, keyof Subject> {
  readonly name: string;
  readonly table: string;
  /** What a run begun under these options cannot go on without. */
  readonly provides: readonly string[];
}

const OPTIONS =
  "schema model strongerModel tiers checks sink patients inferred sensitive dateOrder threshold urgentBelow errorBudget name table";

/** Each is replaced by one character, so places stay right. */
const ODD_SPACES = /[\u00a0\u2000-\u200a\u202f\r]/g;

export function readOptions(options: ExtractionOptions<Values>): Setup {
  refuseUnknown(options, OPTIONS.split(" "), "extractionFlow");
  const {
    schema,
    patients,
    sink,
    dateOrder,
    checks = [],
    inferred = [],
    sensitive = [],
    name = "extraction",
  } = options;
  if (schema && patients) throw invalid("patients applies to the clinical schema only.", "Add inRegistry to checks.");
  if (options.tiers && options.model) throw invalid("Both tiers and a model were given.", "Give one of them.");
  if (options.strongerModel && !options.model) throw invalid("strongerModel has no model to follow.", "Give model.");
  if (sink !== undefined && typeof sink !== "function")
    throw invalid("sink is not a function.", "Give (record) => {}.");

  const subject = schema ? subjectOf(schema, dateOrder) : clinicalSubject(dateOrder, patients);
  const names = subject.form.fields.map((field) => field.name);
  const stray = [...inferred.map((path) => (names.includes(path) ? path : path.split(".")[0])), ...sensitive].find(
    (field) => !names.includes(field as string),
  );
  if (stray !== undefined) throw invalid(`The schema has no field "${stray}".`, `It has: ${names.join(", ")}.`);
  const own = (["schema", "patients", "sink"] as const).filter((option) => options[option] !== undefined);
  return {
    ...options,
    ...subject,
    read: (text) => subject.read(text.replace(ODD_SPACES, " ")),
    name,
    table: options.table ?? name,
    checks: [...subject.checks, ...(checks as readonly Check[])],
    inferred: [...subject.inferred, ...inferred],
    sensitive: [...subject.sensitive, ...sensitive],
    provides: [
      ...own,
      ...(checks.length > 0 ? ["checks"] : []),
      ...(schema ? names.map((field) => `field ${field}`) : []),
    ],
  };
}

function invalid(problem: string, remedy: string): SurefootError {
  return new SurefootError("invalid_option", problem, remedy);
}
