// Under an error budget, a reply that the policy would send alone needs a certificate too.

import { digest } from "../../core/ids.js";
import { type ChainResult, type Classifier, type Context, chain, trainClassifier } from "../../index.js";
import { Learner } from "../learner.js";
import { OUTCOME_OF } from "./handoff.js";
import { ARTICLES } from "./knowledge/articles/index.js";
import type { Patch, Support } from "./state.js";
import type { SupportOptions } from "./tools.js";

interface Reply {
  readonly text: string;
  /** The article, or else the type of issue. */
  readonly topic: string;
  readonly confidence: number;
}

export interface Voucher {
  /** For a request that the policy has cleared. */
  vouch(s: Support, ctx: Context): Promise<Patch>;
  learn(s: Support, ctx: Context): Promise<void>;
}

const NOT_THAT = "not that";
const LONGEST_TEXT = 20_000;

export function voucherFor(options: SupportOptions): Voucher {
  let titles: Classifier | undefined;
  const learner = new Learner("support-examples", () => {
    titles ??= trainClassifier(ARTICLES.map(({ id, title }) => ({ text: title, label: id })));
    return titles;
  });
  const decide = chain<Reply, string>({
    name: "support reply",
    errorBudget: options.errorBudget,
    tiers: [
      {
        name: "triage",
        samples: 1,
        version: versionOf(options),
        async run({ text, topic, confidence }, call): Promise<string> {
          const ranked = (await learner.classifierFor(call)).rank(text);
          const learned = ranked.find(({ label }) => label === topic)?.confidence ?? 0;
          call.report({ signals: { confidence, learned } });
          return topic;
        },
      },
    ],
  });

  return {
    async vouch(s, ctx) {
      const result = await decide(replyOf(s), ctx);
      if (result.accepted) return { outcome: OUTCOME_OF[s.recommended_step ?? "answer"], reply: s.recommendation };
      return { escalation_reasons: [result.budget?.reason as string], under_review: result };
    },
    async learn(s, ctx) {
      const { answer, scope } = ctx;
      if (!s.under_review || !answer) return;
      // An edit replaces the reply's words, which says that it was wrong but not which topic was right.
      const decision = answer.decision === "edit" ? "reject" : answer.decision;
      await decide.learn(s.under_review as ChainResult, { scope, answer: { decision } });
      const { text, topic } = replyOf(s);
      if (decision === "approve") await learner.teach(ctx, { text, label: topic });
      if (decision === "reject") await learner.teach(ctx, { text, label: NOT_THAT });
    },
  };
}

function replyOf({ normalized_input, classification, troubleshooting }: Support): Reply {
  const topic = troubleshooting?.article ?? classification?.issue_type ?? "unknown";
  return { text: normalized_input.slice(0, LONGEST_TEXT), topic, confidence: classification?.confidence ?? 0 };
}

/** All that decides which reply is proposed, and which requests get this far. */
function versionOf({ classify, troubleshoot, model, policy }: SupportOptions): string {
  const classifier = typeof classify === "object" ? Buffer.from(classify.save()).toString("base64") : String(classify);
  return digest(classifier, String(troubleshoot), JSON.stringify([model?.provider, model?.modelId, policy, ARTICLES]));
}
