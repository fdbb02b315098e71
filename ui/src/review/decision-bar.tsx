import { Check, CornerRightUp, type LucideIcon, MessageCircleQuestion, Pencil, X } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { isSelf, useUser } from "../api/session.js";
import type { Decision, ReviewDetail } from "../api/types.js";
import { useShortcuts } from "../parts/shortcuts.js";
import { Notice } from "../parts/states.js";
import { Text } from "../payload/text.js";
import { choicesOf } from "./wording.js";

interface BarProps {
  review: ReviewDetail;
  chosen: Decision | undefined;
  note: string;
  warning: string | undefined;
  problem: string | undefined;
  isSending: boolean;
  changes: ReactNode;
  onChoose: (decision: Decision | undefined) => void;
  onNote: (note: string) => void;
}

const ICONS: Readonly<Record<Decision, LucideIcon>> = {
  approve: Check,
  edit: Pencil,
  reject: X,
  escalate: CornerRightUp,
  request_more_info: MessageCircleQuestion,
};

/** Deciding takes two steps. Choosing records nothing; confirming submits the form that this stands in. */
export function DecisionBar({
  review,
  chosen,
  note,
  warning,
  problem,
  isSending,
  changes,
  onChoose,
  onNote,
}: BarProps): ReactNode {
  const user = useUser();
  const noteBox = useRef<HTMLTextAreaElement>(null);
  const choices = choicesOf(review);
  const isHeld = review.claim !== undefined && !isSelf(user, review.claim.by);
  const isBarred = (decision: Decision): boolean =>
    isHeld || (decision === "approve" && isSelf(user, review.firstAnswer?.by));
  const keys = choices.map(({ decision }, index) => [index + 1, () => isBarred(decision) || onChoose(decision)]);
  useShortcuts(Object.fromEntries(keys));
  useEffect(() => {
    if (chosen && chosen !== "edit") noteBox.current?.focus();
  }, [chosen]);

  const choice = choices.find(({ decision }) => decision === chosen);
  const isQuestion = chosen === "request_more_info";
  const needsSecond = review.twoPerson && (chosen === "edit" || (chosen === "approve" && !review.firstAnswer));
  const hasIcons = review.kind === "approval" || review.kind === "audit";
  return (
    <section className="decision-bar" aria-label="Your decision">
      <div className="choices">
        {choices.map(({ decision, label, consequence }, index) => {
          const Icon = ICONS[decision];
          return (
            <button
              key={decision}
              type="button"
              aria-pressed={decision === chosen}
              disabled={isBarred(decision)}
              onClick={() => onChoose(decision)}
            >
              <span className="choice-label">
                {hasIcons && <Icon size={15} />} {label} <kbd aria-hidden>{index + 1}</kbd>
              </span>
              <span className="consequence">{consequence}</span>
            </button>
          );
        })}
      </div>
      {choice && (
        <div className="confirm">
          {changes && (
            // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard has to reach it
            <section className="changes" aria-label="Your changes" tabIndex={0}>
              {changes}
            </section>
          )}
          {warning && <Notice tone="warn">{warning}</Notice>}
          {problem && (
            <Notice tone="bad">
              <Text>{problem}</Text>
            </Notice>
          )}
          <div className="control">
            <label htmlFor="note">{isQuestion ? "What do you need to know?" : "Note (optional)"}</label>
            <textarea
              id="note"
              ref={noteBox}
              rows={1}
              required={isQuestion}
              value={note}
              onChange={(event) => onNote(event.target.value)}
            />
          </div>
          <div className="buttons">
            <button type="button" className="quiet" onClick={() => onChoose(undefined)}>
              Cancel
            </button>
            <button
              type="submit"
              className="primary"
              disabled={isSending || isBarred(choice.decision)}
              // The second half of a double click may land here once the page has shifted.
              onClick={(event) => event.detail > 1 && event.preventDefault()}
            >
              {needsSecond ? "Confirm as first of two" : `Confirm: ${choice.label}`} <kbd aria-hidden>Ctrl ↵</kbd>
            </button>
          </div>
        </div>
      )}
    </section>
  );
}
