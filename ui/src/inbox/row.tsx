import { type ReactNode, useEffect, useRef } from "react";
import { Link } from "wouter";
import { isSelf, useUser } from "../api/session.js";
import type { ReviewRow } from "../api/types.js";
import { Ago, Due } from "../parts/when.js";
import { Text } from "../payload/text.js";
import { PriorityBadge } from "../review/priority.js";
import { KINDS, outcomeOf } from "../review/wording.js";
import { reasonExplanation, reasonTitle } from "../text/reasons.js";
import { flowWords, inWords } from "../text/words.js";

export function Row({ row, isSelected }: { row: ReviewRow & { isGone?: boolean }; isSelected: boolean }): ReactNode {
  const user = useUser();
  const item = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (isSelected) item.current?.scrollIntoView({ block: "nearest" });
  }, [isSelected]);
  const who = (name: string): string => (isSelf(user, name) ? "you" : name);
  const isBare = row.preview === "" || row.preview === `reason: ${row.reason}`;
  const standing = [
    row.isGone && "No longer here",
    row.answer && `${outcomeOf(row.kind, row.answer.decision)} by ${who(row.answer.by)}`,
    row.claim && `Claimed by ${who(row.claim.by)}`,
    row.firstAnswer && "Needs a second person",
    row.assignee && `Assigned to ${who(row.assignee)}`,
    row.kind === "escalation" && KINDS.escalation,
  ].find(Boolean);
  return (
    <li ref={item} className={row.isGone ? "row gone" : "row"}>
      <Link href={`/reviews/${row.id}`} aria-current={isSelected || undefined}>
        <span className="spread">
          <strong className="clipped">{reasonTitle(row.reason)}</strong>
          <PriorityBadge priority={row.priority} />
        </span>
        <span className="preview clipped">
          <Text>{isBare ? (reasonExplanation(row.reason) ?? "") : inWords(row.preview)}</Text>
        </span>
        <span className="spread meta">
          <span className="clipped">{[flowWords(row.flow), standing].filter(Boolean).join(" · ")}</span>
          {row.deadline && row.status === "open" ? (
            <Due time={row.deadline} />
          ) : (
            <Ago time={row.closedAt ?? row.createdAt} />
          )}
        </span>
      </Link>
    </li>
  );
}
