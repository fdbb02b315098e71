// The data and node bodies that every engine shares.
import { randomBytes } from "node:crypto";

const text = (length) => randomBytes(length).toString("base64").slice(0, length);
const newFields = () => Object.fromEntries(Array.from({ length: 16 }, (_, index) => [`f${index}`, text(117)]));
const fields = newFields();
const fieldsOfNode = Array.from({ length: 10 }, newFields);

/** About 2 KB as JSON. */
export const initial = (index) => ({ n: 0, left: index % 2 === 0, fields });
export const item = () => text(200);

/** A node returns either the whole state or only what changed. Each engine is measured both ways. */
export const BODIES = {
  whole: (state) => ({ ...state, n: state.n + 1 }),
  changed: (state) => ({ n: state.n + 1 }),
  fresh: (state) => ({ n: state.n + 1, fields: fieldsOfNode[state.n] }),
};

/** The ten-node workload runs HEAD, then "left" or "right", then TAIL. */
export const HEAD = ["s1", "s2", "s3", "s4", "s5"];
export const TAIL = ["s7", "s8", "s9", "s10"];
/** The review workload runs BEFORE, pauses, is approved, and runs AFTER. */
export const BEFORE = ["p1", "p2", "p3", "p4"];
export const AFTER = ["q1", "q2", "q3"];
