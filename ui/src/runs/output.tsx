import type { ReactNode } from "react";
import { Card } from "../parts/card.js";
import { isFields, isText, without } from "../payload/shapes.js";
import { Value } from "../payload/value.js";

interface OutputProps {
  title: string;
  output: unknown;
  showsNote?: boolean;
}

export function Output({ title, output, showsNote }: OutputProps): ReactNode {
  const answer = isFields(output) && isText(output.answer) ? output.answer : undefined;
  // An escalation's cause is what its reviewer came for, so it is not folded away.
  const note = answer !== undefined && showsNote && isFields(output) && isText(output.note) ? output.note : undefined;
  const rest = answer === undefined ? undefined : without(output as object, "answer", ...(note ? ["note"] : []));
  return (
    <Card title={title} className="lead">
      <Value value={answer ?? output} />
      {note && <Value value={{ note }} />}
      {rest && (
        <details>
          <summary>More details</summary>
          <Value value={rest} />
        </details>
      )}
    </Card>
  );
}
