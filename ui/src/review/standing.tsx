// Where a review stands: who holds it, who has answered, and how it ended.
import type { ReactNode } from "react";
import { isSelf, useUser } from "../api/session.js";
import type { ReviewDetail } from "../api/types.js";
import { Diff } from "../form/diff.js";
import { Notice } from "../parts/states.js";
import { Ago } from "../parts/when.js";
import { Value } from "../payload/value.js";
import type { Editing } from "./editing.js";
import { outcomeOf } from "./wording.js";

interface StandingProps {
  review: ReviewDetail;
  editing: Editing;
}

export function Standing({ review, editing }: StandingProps): ReactNode {
  const user = useUser();
  const { status, kind, answer, firstAnswer, claim, closedAt } = review;
  if (answer) {
    return (
      <Notice tone="good">
        <strong>
          {outcomeOf(kind, answer.decision)} by {[answer.firstBy, answer.by].filter(Boolean).join(" and ")}
        </strong>{" "}
        {closedAt && <Ago time={closedAt} />}
        <Particulars answer={answer} editing={editing} />
      </Notice>
    );
  }
  if (status === "expired")
    return <Notice tone="warn">Nobody answered before the deadline, so nothing was approved.</Notice>;
  if (status === "cancelled") return <Notice>The request was cancelled, so this needs no answer.</Notice>;
  return (
    <>
      {!review.mayDecide && <Notice>You can read this, but only the reviewers of its queue can decide it.</Notice>}
      {claim && !isSelf(user, claim.by) && (
        <Notice tone="warn">{claim.by} is working on this. Take it over if you need to decide it.</Notice>
      )}
      {firstAnswer ? (
        <Notice>
          <strong>
            First answer: {outcomeOf(kind, firstAnswer.decision).toLowerCase()} by {firstAnswer.by}.
          </strong>{" "}
          Nothing happens until a second person agrees.
          <Particulars answer={firstAnswer} editing={editing} />
        </Notice>
      ) : (
        review.twoPerson && <Notice>This goes ahead only when two people agree. Either one alone can stop it.</Notice>
      )}
    </>
  );
}

function Particulars({
  answer,
  editing,
}: {
  answer: NonNullable<ReviewDetail["answer"]>;
  editing: Editing;
}): ReactNode {
  const { value, note } = answer;
  if (value === undefined && !note) return undefined;
  return (
    <div className="particulars">
      {value !== undefined &&
        (editing.start === undefined ? (
          <Value value={{ [editing.label]: value }} />
        ) : (
          <Diff before={editing.start} after={editing.fromAnswer(value)} label={editing.label} />
        ))}
      {note && <Value value={{ note }} />}
    </div>
  );
}
