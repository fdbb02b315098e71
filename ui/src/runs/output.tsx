import type { ReactNode } from "react";
import { Card } from "../parts/card.js";
import { isFields, isText, without } from "../payload/shapes.js";
import { Value } from "../payload/value.js";

export function Output({ title, output }: { title: string; output: unknown }): ReactNode {
  const answer = isFields(output) && isText(output.answer) ? output.answer : undefined;
  const rest = answer === undefined ? undefined : without(output as object, "answer");
  return (
    <Card title={title} className="lead">
      <Value value={answer ?? output} />
      {rest && (
        <details>
          <summary>More details</summary>
          <Value value={rest} />
        </details>
      )}
    </Card>
  );
}
