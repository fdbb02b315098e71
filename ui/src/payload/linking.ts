import { createContext } from "react";
import type { FieldReading } from "./shapes.js";

/** Ties a field, in the list or in the edit form, to its source in the document. */
export interface Linking {
  readonly readings: ReadonlyMap<string, FieldReading>;
  readonly active?: string;
  readonly point: (field: string, show: "source" | "field") => void;
}

export const LinkingContext = createContext<Linking>({ readings: new Map(), point: () => undefined });
