// From the chain's result to how much of a person is needed.
import { type ChainResult, type Finding, type Frozen, type Place, redact } from "../../index.js";
import { bestReading } from "./cross-checks.js";
import type { Document } from "./documents/document.js";
import { concerns, filled, type Values } from "./fields.js";
import { isSame } from "./labels/read-labels.js";
import type { Reading } from "./labels/rule.js";
import type { Setup } from "./options.js";
import type { FieldReport, Level, Patch } from "./state.js";

const MARKED_UNREADABLE = /[[(<](?:illegible|unreadable|handwrit\w+|unclear)\b|\ufffd/i;
const MISREAD = "The scan is hard to read here.";

export function assess(
  setup: Setup,
  document: Frozen<Document>,
  readings: readonly Reading[],
  result: ChainResult<Values>,
): Patch {
  const { fields } = setup.form;
  const proposed = valuesOf(setup, result.fields);
  const ambiguity = ambiguityOf(document);
  const { reason } = result.budget ?? {};
  const isFullCheck = reason === "audit" || reason === "uncertified";
  const traces = tracesOf(setup, document, readings, proposed, result.findings);
  const reports = traces.map(({ name, findings, places, isMisread }): FieldReport => {
    const problems = [...findings.flatMap(problemIn), ...(isMisread ? [MISREAD] : [])];
    const doubtful = isFullCheck || ambiguity !== undefined || isMisread || result.doubtful.includes(name);
    return {
      field: name,
      confidence: reason === "audit" ? undefined : result.fields[name]?.confidence,
      doubtful,
      problems: [...new Set(problems)],
      places,
    };
  });
  const isUnsure = !result.accepted || reports.some(({ doubtful }) => doubtful);
  if (!isUnsure) return { level: "accepted", cleared: proposed, confidence: result.confidence };

  const isForeign = isOutsideTheSchema(setup, proposed, reports);
  const level: Level =
    result.status === "manual"
      ? "no_answer"
      : ambiguity
        ? "known_ambiguity"
        : isForeign
          ? "unsupported_document"
          : result.status === "urgent_review"
            ? "low_confidence"
            : isFullCheck
              ? reason
              : "doubtful_fields";
  const isEmptyForm = level === "no_answer" || level === "unsupported_document";
  const tried = result.attempts.map(({ candidate }) => valuesOf(setup, candidate?.fields ?? {}));
  return {
    level,
    ambiguity,
    text: document.text,
    confidence: result.confidence,
    draft: isEmptyForm ? {} : proposed,
    reports: isEmptyForm
      ? fields.map(({ name }) => ({ field: name, doubtful: true, problems: [], places: [] }))
      : reports,
    under_review: result.budget && result,
    // An audit shows no score, which would sway the verdict.
    attempts: (reason === "audit" ? [] : result.attempts).map(({ tier, outcome, reason, candidate, error }) => ({
      tier,
      outcome,
      reason,
      confidence: candidate?.confidence,
      signals: Object.values(candidate?.fields ?? {}).find((field) => field.confidence === candidate?.confidence)
        ?.signals,
      error: error?.message,
    })),
    personal: [
      ...personalReadings(setup, readings),
      ...tried.flatMap((values) => setup.sensitive.map((name) => values[name])),
      ...(isEmptyForm ? [] : maskedOnlyInContext(document.text, reports, proposed)),
    ],
  };
}

/** What `assess` would hold back anyway. A budget has to know, or it would count those fields among the accepted. */
export function doubtsAboutDocument(
  setup: Setup,
  document: Frozen<Document>,
  readings: readonly Reading[],
  proposed: Values,
  found: readonly Finding[],
): Finding[] {
  const ambiguity = ambiguityOf(document);
  if (ambiguity) return [{ outcome: "doubt", message: `The document has ${ambiguity}.` }];
  const misread = tracesOf(setup, document, readings, proposed, found).filter(({ isMisread }) => isMisread);
  return misread.map(({ name }) => ({ field: name, outcome: "doubt", message: MISREAD }));
}

function ambiguityOf({ ambiguity, text }: Frozen<Document>): string | undefined {
  return ambiguity ?? (MARKED_UNREADABLE.test(text) ? "handwriting or illegible text" : undefined);
}

function tracesOf(
  { form }: Setup,
  document: Frozen<Document>,
  readings: readonly Reading[],
  proposed: Values,
  found: readonly Finding[],
): { name: string; findings: Finding[]; places: Place[]; isMisread: boolean }[] {
  const mayHaveMissedOne = hasUnsureLabel(document, readings);
  return form.fields.map(({ name }) => {
    const findings = found.filter((finding) => concerns(finding, name));
    const places = placesOf(findings, bestReading(readings, name), proposed[name]);
    const isMisread = Object.hasOwn(proposed, name)
      ? places.some((place) => document.unsure?.some((unsure) => overlap(place, unsure)))
      : mayHaveMissedOne;
    return { name, findings, places, isMisread };
  });
}

/** A misread label leaves its field empty without any other sign. */
function hasUnsureLabel({ text, unsure = [] }: Frozen<Document>, readings: readonly Reading[]): boolean {
  return unsure.some(({ start, end }) => {
    const [rest = ""] = text.slice(end, end + 20).split("\n", 1);
    const wasRead = readings.some(({ place }) => place && overlap(place, { start, end: end + rest.length }));
    return !wasRead && /\d/.test(text.slice(start, end) + rest);
  });
}

export function personalReadings({ sensitive }: Setup, readings: readonly Reading[]): unknown[] {
  return [
    ...new Set(readings.filter(({ field }) => sensitive.includes(field)).map(({ value, unread }) => value ?? unread)),
  ];
}

function valuesOf({ form }: Setup, scored: ChainResult["fields"]): Values {
  return filled(form.fields, Object.fromEntries(Object.entries(scored).map(([name, { value }]) => [name, value])));
}

/** Beside its label, if it stands there. The first 72 of a document need not be the pulse. */
function placesOf(findings: readonly Finding[], reading: Reading | undefined, value: unknown): Place[] {
  if (reading?.place && isSame(reading.value, value)) return [reading.place];
  return findings.flatMap(({ field, place }) => (field !== undefined && place ? [place] : []));
}

function problemIn({ outcome, message }: Finding): string[] {
  if (outcome === "pass" || outcome === 1) return [];
  return [message ?? (outcome === "veto" ? "A check refused this value." : "A check doubts this value.")];
}

/** Most of what every record needs is absent, or nothing that was proposed is in the document. */
function isOutsideTheSchema({ form, inferred }: Setup, proposed: Values, reports: readonly FieldReport[]): boolean {
  const required = form.fields.filter((field) => field.required);
  const given = required.filter(({ name }) => Object.hasOwn(proposed, name));
  const hasFooting = reports.some(
    ({ field, places }) => places.length > 0 || (inferred.includes(field) && field in proposed),
  );
  return given.length < required.length / 2 || !hasFooting;
}

/** The review cuts highlighted values off from their labels, without which the redactor would not know them. */
function maskedOnlyInContext(text: string, reports: readonly FieldReport[], proposed: Values): unknown[] {
  const { spans } = redact(text);
  return reports.flatMap(({ field, places }) => {
    const near = spans.filter((span) => places.some(({ start, end }) => overlap(span, { start, end: end + 40 })));
    const isCovered = near.some((span) => places.some((place) => overlap(span, place)));
    return [...near.map(({ start, end }) => text.slice(start, end)), ...(isCovered ? [proposed[field]] : [])];
  });
}

function overlap(a: Place, b: Place): boolean {
  return a.start < b.end && b.start < a.end;
}
