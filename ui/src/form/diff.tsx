import { diffArrays } from "diff";
import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import { isText } from "../payload/shapes.js";
import { Text } from "../payload/text.js";
import { Value } from "../payload/value.js";
import { words } from "../text/words.js";
import { type Change, changesBetween } from "./changes.js";

/** Beyond this many changed words, a comparison is slow to make and harder to read than the two texts. */
const MOST_EDITS = 200;

export function Diff({ before, after, label }: { before: unknown; after: unknown; label: string }): ReactNode {
  const changes = changesBetween(before, after);
  if (changes.length === 0) return <p className="muted">Nothing has been changed.</p>;
  return (
    <ul className="diff">
      {changes.map((change) => (
        <li key={change.path}>
          <div className="field-name">{change.path ? words(change.path) : label}</div>
          <Changed {...change} />
        </li>
      ))}
    </ul>
  );
}

function Changed({ before, after }: Change): ReactNode {
  const isProse = isText(before) && isText(after) && before.length > 40;
  const parts = isProse && diffArrays(before.split(/(?<=\s)/), after.split(/(?<=\s)/), { maxEditLength: MOST_EDITS });
  if (!parts) {
    return (
      <div className="swap">
        <del>
          <Value value={before} />
        </del>
        <ArrowRight size={14} aria-label="becomes" />
        <ins>
          <Value value={after} />
        </ins>
      </div>
    );
  }
  return (
    <p className="prose">
      {parts.map(({ added, removed, value }, index) => {
        const Tag = added ? "ins" : removed ? "del" : "span";
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: the parts of a text have only their position
          <Tag key={index}>
            <Text>{value.join("")}</Text>
          </Tag>
        );
      })}
    </p>
  );
}
