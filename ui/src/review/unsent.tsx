import { type ReactNode, useEffect, useRef } from "react";
import { Card } from "../parts/card.js";
import { Value } from "../payload/value.js";

interface UnsentProps {
  note: string;
  edit: unknown;
  onDiscard: () => void;
}

/** What someone had written when the review closed under them. */
export function Unsent({ note, edit, onDiscard }: UnsentProps): ReactNode {
  const message = useRef<HTMLParagraphElement>(null);
  useEffect(() => void message.current?.scrollIntoView({ block: "center" }), []);
  const written = { ...(edit === undefined ? {} : { your_version: edit }), ...(note ? { your_note: note } : {}) };
  const hasText = Object.keys(written).length > 0;
  const dismiss = (
    <button type="button" className="small" onClick={onDiscard}>
      {hasText ? "Discard" : "Dismiss"}
    </button>
  );
  return (
    <Card title="Your unsent answer" className="unsent" aside={dismiss}>
      <p role="alert" ref={message}>
        This review was closed before your answer was confirmed.{hasText && " What you wrote is kept here."}
      </p>
      {hasText && <Value value={written} />}
    </Card>
  );
}
