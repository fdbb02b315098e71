import { type ReactNode, useRef, useState } from "react";
import { Badge } from "../parts/badge.js";
import { Card } from "../parts/card.js";
import { count } from "../text/words.js";
import { Attempts } from "./attempts.js";
import { DocumentView } from "./document.js";
import { FieldList } from "./fields.js";
import { type Linking, LinkingContext } from "./linking.js";
import type { Sorted } from "./shapes.js";
import { Value } from "./value.js";

interface PayloadProps {
  payload: Sorted;
  /** Stands at the head of the proposal, in place of the part that it edits. */
  editor?: ReactNode;
  /** For the keys that have no view of their own. */
  restTitle: string;
  /** Stands beneath the request. */
  children?: ReactNode;
}

/** What was asked on one side, and what is proposed on the other. */
export function Payload({ payload, editor, restTitle, children }: PayloadProps): ReactNode {
  const { message, document, fields, attempts, tried, rest } = payload;
  const { recommended_reply: reply, recommended_step: step, advice_already_given: advice } = payload;
  const root = useRef<HTMLDivElement>(null);
  const [active, setActive] = useState<string>();
  const linking: Linking = {
    readings: new Map(fields?.map((reading) => [reading.field, reading])),
    active,
    point(field, show) {
      setActive(field);
      const target = root.current?.querySelector(`[data-${show}="${CSS.escape(field)}"]`);
      target?.scrollIntoView({ block: "nearest" });
      target?.querySelector<HTMLElement>("input, textarea, select")?.focus();
    },
  };
  const doubts = fields?.filter((reading) => reading.doubtful).length ?? 0;
  const hasRequest = message !== undefined || document !== undefined;
  const details = rest !== undefined && (
    <Card title={reply === undefined && !fields ? restTitle : "Details"}>
      <Value value={rest} />
    </Card>
  );
  return (
    <LinkingContext value={linking}>
      <div className="payload" ref={root}>
        <div className={document ? "column pinned" : "column"}>
          <TextCard title="The request" text={message} className="lead" />
          {document && (
            <Card title="The document">
              <DocumentView pieces={document} />
            </Card>
          )}
          <TextCard title="Advice already given" text={advice} />
          {children}
          {!hasRequest && details}
        </div>
        <div className="column">
          {editor || <TextCard title="Proposed reply" text={reply} className="lead proposal" />}
          {fields && !editor && (
            <Card title="Proposed values" aside={doubts > 0 && <Badge tone="warn">{count(doubts)} to check</Badge>}>
              <FieldList fields={fields} document={document} />
            </Card>
          )}
          <TextCard title="Proposed next step" text={step} />
          {hasRequest && details}
          {Boolean(attempts?.length || tried?.length) && (
            <Card title="What was tried">
              {tried && <Value value={tried.length === 1 ? tried[0] : tried} />}
              {attempts && <Attempts attempts={attempts} />}
            </Card>
          )}
        </div>
      </div>
    </LinkingContext>
  );
}

function TextCard({ title, text, className }: { title: string; text?: string; className?: string }): ReactNode {
  if (text === undefined) return undefined;
  return (
    <Card title={title} className={className}>
      <Value value={text} />
    </Card>
  );
}
