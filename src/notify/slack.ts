import type { Channel, Engine, Notice, Records, Review } from "../index.js";
import { type IsRevoked, receivePress } from "./slack-buttons.js";
import { callSlack } from "./slack-client.js";
import { type Message, noteMessage, reviewMessage } from "./slack-message.js";
import { readSlackOptions, type SlackOptions } from "./slack-options.js";

export interface SlackChannel extends Channel {
  /** Answers a button press. `createServer` calls it for `api/slack`. */
  receive(request: Request, engine: Engine, isRevoked?: IsRevoked): Promise<Response>;
}

interface Posted {
  readonly channel: string;
  readonly ts: string;
}

interface Minute {
  readonly endsAt: number;
  readonly count: number;
}

const MESSAGES = "surefoot.slack.messages";
const MINUTES = "surefoot.slack.minutes";
const POSTS_PER_MINUTE = 12;
const AS_WRITTEN = { parse: "none", unfurl_links: false, unfurl_media: false } as const;

export function slack(given: SlackOptions): SlackChannel {
  const options = readSlackOptions(given);
  return {
    name: "slack",
    send: (notice, { signal, records }) => new Sender(options, records, signal).send(notice),
    receive: (request, engine, isRevoked) => receivePress(options, request, engine, isRevoked),
  };
}

class Sender {
  constructor(
    private readonly options: SlackOptions,
    private readonly records: Records,
    private readonly signal: AbortSignal,
  ) {}

  async send({ event, review, text = "" }: Notice): Promise<void> {
    if (!review) return void (await this.post("alert", () => noteMessage(text, this.options)));
    const posted = (await this.records.get<Posted>(MESSAGES, review.id))?.value;
    if (review.status !== "open" || event === "first_answer") return posted && this.update(posted, review);
    if (!posted) {
      const place = await this.post(review.priority, () => reviewMessage(review, this.options));
      if (place) await this.records.update(MESSAGES, review.id, () => place);
    } else if (event !== "opened") {
      if (event === "moved") await this.update(posted, review);
      const news =
        event === "moved" ? `Moved to the queue ${review.queue}, still unanswered.` : "This still needs an answer.";
      await this.post(review.priority, () => noteMessage(news, this.options, review), posted);
    }
  }

  private async update(posted: Posted, review: Review): Promise<void> {
    const message = { ...posted, ...reviewMessage(review, this.options), parse: "none" } as const;
    await callSlack(this.options, this.signal, (chat) => chat.update(message)).catch((error) => {
      // Someone has deleted it.
      if (error.code !== "message_not_found") throw error;
    });
    if (review.status !== "open") await this.records.update(MESSAGES, review.id, () => undefined);
  }

  /**
   * Slack takes about a message a second, so a burst of 10,000 would bury the channel and hold up an urgent review
   * for hours. Past its share of a minute, each priority gets one message that points to the inbox.
   */
  private async post(
    lane: Review["priority"] | "alert",
    write: () => Message,
    thread?: Posted,
  ): Promise<Posted | undefined> {
    const stored = (await this.records.get<Minute>(MINUTES, lane))?.value;
    const { endsAt, count } = stored && stored.endsAt > Date.now() ? stored : { endsAt: Date.now() + 60_000, count: 0 };
    if (count > POSTS_PER_MINUTE) return undefined;
    const isSummary = count === POSTS_PER_MINUTE;
    const { channel: usual, urgentChannel = usual } = this.options;
    const channel = lane === "normal" || lane === "low" ? usual : urgentChannel;
    const place =
      thread && !isSummary ? { channel: thread.channel, thread_ts: thread.ts, reply_broadcast: true } : { channel };
    const message = { ...(isSummary ? noteMessage(summaryOf(lane), this.options) : write()), ...place, ...AS_WRITTEN };
    const sent = await callSlack(this.options, this.signal, (chat) => chat.postMessage(message));
    await this.records.update<Minute>(MINUTES, lane, () => ({ endsAt, count: count + 1 }));
    return isSummary ? undefined : { channel: String(sent.channel), ts: String(sent.ts) };
  }
}

function summaryOf(lane: string): string {
  return lane === "alert"
    ? "More alerts are arriving than can be posted. The rest of this minute's are in their runs' histories."
    : `More ${lane}-priority reviews need an answer than can be posted. The rest of this minute's are in the inbox only.`;
}
