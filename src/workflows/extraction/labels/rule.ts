import type { Place } from "../../../index.js";

export interface Parsed {
  readonly value: unknown;
  /** How much of the text it took up. */
  readonly length: number;
  readonly doubt?: string;
}

/** Where a value stands, for a parser that needs more than the value's own text. */
export interface Spot {
  readonly start: number;
  /** What stood in brackets after the label, such as a unit. */
  readonly hint: string;
  readonly label: string;
  dateAt(start: number): { readonly readings: readonly string[]; readonly end: number } | undefined;
}

/** Keeps what is worked out from a whole document, so that it is not redone for each label. */
export type Once = <T>(key: string, work: () => T) => T;

export type Parser = (text: string, spot: Spot) => Parsed | undefined;

/** How one field is labelled in documents. Labels are regular expressions, matched in any case. */
export interface Rule {
  readonly field: string;
  readonly labels: readonly string[];
  /** Labels such as "Name", which count only where they open a line or a cell, and no plainer one is found. */
  readonly vague?: readonly string[];
  /** The labels mean the same inside a sentence, with no colon. */
  readonly inProse?: boolean;
  readonly parse: Parser;
}

export interface Reading {
  readonly field: string;
  /** Undefined where a label was found, but no value could be made out. */
  readonly value?: unknown;
  readonly place?: Place;
  /** What stood there instead, which is as personal as a value. */
  readonly unread?: string;
  readonly doubt?: string;
  /** A doubt that comes from elsewhere in the document. The label itself is clear, so a model is still held to it. */
  readonly caveat?: string;
}
