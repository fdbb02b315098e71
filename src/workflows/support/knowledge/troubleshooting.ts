import { z } from "zod";

export const troubleshootingSchema = z.object({
  /** `solved`: the steps suffice. `follow_up`: routine, but it needs a ticket. `failed`: nothing fits. */
  outcome: z.enum(["solved", "follow_up", "failed"]),
  /** Plain text for the customer; after `failed`, the reason, for the reviewer. */
  answer: z.string(),
  /** The id of the knowledge article used. */
  article: z.string().optional(),
});

export type Troubleshooting = z.infer<typeof troubleshootingSchema>;
