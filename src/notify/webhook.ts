import { Webhook } from "standardwebhooks";
import { z } from "zod";
import { asJson } from "../core/as-json.js";
import { digest } from "../core/ids.js";
import { parseOptions } from "../core/parse-options.js";
import type { Channel, Notice } from "../index.js";
import { httpUrl, linkTo } from "./links.js";

export interface WebhookOptions {
  readonly url: string;
  /** `whsec_`, then 24 to 64 random bytes in base64. It may come straight from `process.env`: a missing one is refused. */
  readonly secret: string | undefined;
  /** The inbox's address, for a link to each review. */
  readonly inboxUrl?: string;
  /** Needed only to tell two webhooks apart. */
  readonly name?: string;
}

const optionsSchema = z.strictObject({
  url: httpUrl,
  secret: z.string().regex(/^whsec_(?=.{32})(?:[A-Za-z\d+/]{4})+(?:[A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/, {
    error: "must be whsec_ followed by the output of: openssl rand -base64 32",
  }),
  inboxUrl: httpUrl.optional(),
  name: z.string().default("webhook"),
});

/** Posts each notice as JSON, signed as the Standard Webhooks specification says. */
export function webhook(options: WebhookOptions): Channel {
  const { url, secret, inboxUrl, name } = parseOptions(optionsSchema, options, "An option of webhook");
  const signer = new Webhook(secret);
  return {
    name,
    async send(notice, { signal }): Promise<void> {
      // The specification keeps full stops out of an ID, since they divide what is signed.
      const id = `msg_${digest(notice.id, notice.event, notice.at.toISOString())}`;
      const now = new Date();
      const body = bodyOf(notice, inboxUrl);
      const headers = {
        "content-type": "application/json",
        "webhook-id": id,
        "webhook-timestamp": String(Math.floor(now.getTime() / 1000)),
        "webhook-signature": signer.sign(id, now, body),
      };
      const response = await fetch(url, { method: "POST", headers, body, redirect: "manual", signal });
      await response.body?.cancel();
      if (response.ok) return;
      const { status } = response;
      const advice = status < 400 ? " Redirects are not followed: give the final address." : "";
      throw Object.assign(new Error(`The receiver answered ${status}.${advice}`), {
        status,
        headers: response.headers,
      });
    },
  };
}

function bodyOf({ event, at, review, text }: Notice, inboxUrl: string | undefined): string {
  const data = review ? { ...review, url: inboxUrl && linkTo(inboxUrl, review) } : { text };
  return JSON.stringify({ type: review ? `review.${event}` : event, timestamp: at, data }, asJson);
}
