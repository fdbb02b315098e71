import {
  type DateOrder,
  datesInOrder,
  icd10,
  inRegistry,
  matches,
  type Registry,
  validDate,
  vitalSign,
} from "../../../index.js";
import { formOf } from "../fields.js";
import { labelReader } from "../labels/read-labels.js";
import type { Subject } from "../subject.js";
import { readCodes } from "./codes.js";
import { IDENTITY_RULES, nameInProse, suspectInClinic } from "./identity-rules.js";
import { plausibleDays, withOtherDays } from "./other-days.js";
import { clinicalSchema } from "./schema.js";
import { withDetachedBirth, withUnknownHeadings } from "./setting.js";
import { withStrayMeasures } from "./stray-measures.js";
import { VITAL_RULES } from "./vital-rules.js";

const VITAL_SIGNS = [
  "blood_pressure",
  "pulse",
  "respiratory_rate",
  "temperature",
  "oxygen_saturation",
  "weight",
] as const;

export function clinicalSubject(dateOrder: DateOrder | undefined, patients: Registry | undefined): Subject {
  const readLabels = labelReader([...IDENTITY_RULES, ...VITAL_RULES], { dateOrder, suspect: suspectInClinic });
  return {
    form: formOf(clinicalSchema),
    read: (text) => {
      const found = withDetachedBirth(text, readLabels(text));
      const labelled = withOtherDays(text, withStrayMeasures(text, found), VITAL_SIGNS, dateOrder);
      return [...withUnknownHeadings(text, labelled, VITAL_SIGNS), ...readCodes(text), ...nameInProse(text)];
    },
    checks: [
      matches("patient_id", /(?=.*\d)[A-Za-z\d]+(?:[-_/. ][A-Za-z\d]+)*/),
      ...(patients ? [inRegistry("patient_id", patients, { same: ["patient_name", "date_of_birth"] })] : []),
      validDate("date_of_birth", { order: dateOrder, past: true, earliest: "1900-01-01" }),
      validDate("visit_date", { order: dateOrder, past: true, earliest: "1950-01-01" }),
      datesInOrder("date_of_birth", "visit_date"),
      plausibleDays,
      icd10("icd10_codes"),
      ...VITAL_SIGNS.map((sign) => vitalSign(sign, sign)),
    ],
    // Documents spell units in many ways. `vitalSign` checks them.
    inferred: ["temperature.unit", "weight.unit"],
    sensitive: ["patient_id", "patient_name", "date_of_birth"],
    labelled: ["patient_id"],
    instructions: [
      "You copy fields out of a clinical document about one patient.",
      "Take nothing that belongs to a relative, a clinician or an insurer.",
      "Take the vital signs measured at this visit, in the units written, and no targets or earlier readings.",
      "Never look up a code for a diagnosis, and leave out those that are ruled out.",
    ].join(" "),
  };
}
