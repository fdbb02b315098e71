import { z } from "zod";

export const clinicalSchema = z.object({
  patient_id: z.string().max(40).describe("The patient's own record number (MRN), exactly as written"),
  patient_name: z.string().max(200).describe("The patient's full name, as written, without a title"),
  date_of_birth: z.iso.date(),
  visit_date: z.iso.date().describe("The day of this visit, not of a letter, an earlier visit or a follow-up"),
  icd10_codes: z.array(z.string()).optional().describe("Only codes that are written as this visit's diagnoses"),
  blood_pressure: z.object({ systolic: z.number(), diastolic: z.number() }).optional().describe("In mmHg"),
  pulse: z.number().optional().describe("Beats a minute"),
  respiratory_rate: z.number().optional().describe("Breaths a minute"),
  temperature: z.object({ value: z.number(), unit: z.enum(["C", "F"]) }).optional(),
  oxygen_saturation: z.number().optional().describe("Percent"),
  weight: z.object({ value: z.number(), unit: z.enum(["kg", "lb"]) }).optional(),
});

export type ClinicalRecord = z.infer<typeof clinicalSchema>;
