import { z } from "zod";
import { parseOptions } from "../core/parse-options.js";
import { httpUrl } from "./links.js";

export interface SlackOptions {
  /** A bot token with the scope `chat:write`. It may come straight from `process.env`: a missing one is refused. */
  readonly token: string | undefined;
  readonly channel: string;
  /** Where alerts, and reviews of critical or high priority, go. By default, to `channel`. */
  readonly urgentChannel?: string;
  /** The inbox's address, for a link to each review. */
  readonly inboxUrl?: string;
  /** With `users`, puts buttons on messages. */
  readonly signingSecret?: string;
  /** Who may press them: each Slack member ID, with the reviewer's name here. */
  readonly users?: Readonly<Record<string, string>>;
  /** For GovSlack or a proxy. */
  readonly apiUrl?: string;
}

const given = z.string().trim().min(1);
const optionsSchema = z
  .strictObject({
    token: given,
    channel: given,
    urgentChannel: given.optional(),
    inboxUrl: httpUrl.optional(),
    signingSecret: given.optional(),
    users: z
      .record(z.string().regex(/^[UW][A-Z\d]+$/), given, "must map member IDs, like U012AB3CD, to names")
      .optional(),
    apiUrl: httpUrl.optional(),
  })
  .refine(({ signingSecret, users }) => !signingSecret === !users, "buttons need both signingSecret and users");

export function readSlackOptions(options: SlackOptions): SlackOptions {
  return parseOptions(optionsSchema, options, "An option of slack");
}
