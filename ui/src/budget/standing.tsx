// Whether answers go ahead alone, and what is promised of them.
import type { ReactNode } from "react";
import type { BudgetReport } from "../api/types.js";
import { Stat } from "../charts/figures.js";
import { Badge } from "../parts/badge.js";
import { Card } from "../parts/card.js";
import { Meter } from "../parts/meter.js";
import { dateAndTime } from "../text/time.js";
import { count, counted, exactPercent, percent } from "../text/words.js";

const STATUSES = {
  certified: ["Certified", "good", "Sure answers go ahead without a person"],
  learning: ["Not certified yet", "info", "Every answer goes to a person for now"],
  revoked: ["Certificate withdrawn", "bad", "Every answer goes to a person again"],
} as const;

export function Standing({ report }: { report: BudgetReport }): ReactNode {
  const { status, budget, bound, confidence, audited, labels, labelsMissing, unanswered } = report;
  const [badge, tone, title] = STATUSES[status];
  return (
    <>
      <Card title={title} aside={<Badge tone={tone}>{badge}</Badge>} className="certificate">
        <p>{explanationOf(report)}</p>
        {labelsMissing ? <Meter share={labels / (labels + labelsMissing)} tone="info" /> : null}
      </Card>
      <div className="stats">
        <Stat label="Budget" value={exactPercent(budget)} detail="The most that may be wrong" />
        <Stat
          label="Certified error"
          value={bound === null ? "–" : `≤ ${exactPercent(bound)}`}
          detail={bound === null ? "Nothing is certified" : `With ${percent(confidence)} confidence`}
        />
        <Stat
          label="Wrong in random checks"
          value={audited.error === null ? "–" : exactPercent(audited.error)}
          detail={
            audited.error === null
              ? "No check has been made yet"
              : `${count(audited.wrong)} of ${counted(audited.fields, "value")} checked`
          }
        />
        <Stat
          label="Decisions learned from"
          value={count(labels)}
          detail={unanswered > 0 ? `${count(unanswered)} more have no verdict` : "None is waiting"}
        />
      </div>
    </>
  );
}

function explanationOf({ status, bound, auditRate, revokedAt, labelsMissing }: BudgetReport): string {
  if (bound !== null) {
    return (
      `In the long run, at most ${exactPercent(bound)} of them are wrong, as long as reviewers are right and requests ` +
      `stay much the same. To keep watch, ${percent(auditRate)} of requests are drawn for a random check.`
    );
  }
  const cause =
    status === "revoked" && revokedAt
      ? `On ${dateAndTime(revokedAt)}, random checks showed too many wrong answers, so learning began afresh.`
      : "Nothing goes ahead alone until your decisions prove that it would keep to the budget.";
  const outlook =
    labelsMissing === null
      ? "So far even the surest answers are wrong, or left without a verdict, too often for this budget."
      : `It will take about ${counted(labelsMissing, "more decision")}. Answering the oldest reviews first helps most.`;
  return `${cause} ${outlook}`;
}
