import type { WebClient } from "@slack/web-api";
import type { SlackOptions } from "./slack-options.js";

/** The outbox does the retrying: the library's own would hold a call for half an hour. */
export async function callSlack<Result>(
  { token, apiUrl }: SlackOptions,
  signal: AbortSignal,
  call: (chat: WebClient["chat"]) => Promise<Result>,
): Promise<Result> {
  const { WebClient, LogLevel } = await import("@slack/web-api");
  const client = new WebClient(token, {
    slackApiUrl: apiUrl,
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
    logLevel: LogLevel.ERROR,
    fetch: (url, init) => fetch(url, { ...(init as RequestInit), signal }),
  });
  try {
    return await call(client.chat);
  } catch (cause) {
    const { message, retryAfter, data } = cause as { message: string; retryAfter?: number; data?: { error?: string } };
    // A revoked token fails every notice alike. Being retryable pauses the channel, so Slack is not flooded with them.
    const facts = { isRetryable: true, code: data?.error, headers: { "retry-after": retryAfter } };
    throw Object.assign(new Error(`Slack: ${data?.error ?? message}`), facts);
  }
}
