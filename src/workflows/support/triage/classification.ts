import { z } from "zod";

export const issueTypeSchema = z.enum(["software", "hardware", "billing", "account", "safety", "unknown"]);
export const sentimentSchema = z.enum(["neutral", "frustrated", "angry", "distressed"]);
export const riskSchema = z.enum(["low", "medium", "high", "critical"]);
export const ambiguitySchema = z.enum(["low", "medium", "high"]);
export const concernSchema = z.enum(["financial", "legal", "account_access", "privacy", "unsupported"]);

/** The defaults let a user's own classifier return only the issue type, sentiment and risk. */
export const classificationSchema = z.object({
  issue_type: issueTypeSchema,
  sentiment: sentimentSchema,
  risk: riskSchema,
  ambiguity: ambiguitySchema.default("low"),
  confidence: z.number().min(0).max(1).default(1),
  concerns: z.array(concernSchema).default([]),
  /** The id of a knowledge article. */
  topic: z.string().optional(),
});

export type IssueType = z.infer<typeof issueTypeSchema>;
export type Sentiment = z.infer<typeof sentimentSchema>;
export type Concern = z.infer<typeof concernSchema>;
export type Classification = z.infer<typeof classificationSchema>;
