import { type ReactNode, useEffect, useRef, useState } from "react";

import { SchemaForm } from "../form/schema-form.js";
import { Card } from "../parts/card.js";
import { Select } from "../parts/select.js";
import { PLACEHOLDER } from "../payload/text.js";
import type { Editing } from "./editing.js";

interface EditorProps {
  value: unknown;
  onChange: (value: unknown) => void;
}

export function Editor({ editing, value, onChange }: EditorProps & { editing: Editing }): ReactNode {
  const { label, schema, start } = editing;
  const startOver = (
    <button type="button" className="quiet small" onClick={() => onChange(start)}>
      Start over
    </button>
  );
  return (
    <Card title="Your version" className="proposal" aside={startOver}>
      <Focused>
        <SchemaForm label={label} schema={schema} original={start} value={value} onChange={onChange} />
      </Focused>
      {PLACEHOLDER.test(JSON.stringify(start) ?? "") && (
        <p className="hint">Leave hidden values in square brackets as they are: the real ones are put back for you.</p>
      )}
    </Card>
  );
}

const RESULT_TYPES = [
  ["string", "Text"],
  ["number", "Number"],
  ["boolean", "Yes or no"],
  ["object", "JSON"],
] as const;

/** An action's result has no schema, so the reviewer says what kind of value it is. */
export function ResultEditor({ value, onChange }: EditorProps): ReactNode {
  const [type, setType] = useState<string>(value == null ? "string" : typeof value);
  function retype(next: string): void {
    setType(next);
    onChange(null);
  }
  const aside = <Select label="Kind of result" value={type} options={RESULT_TYPES} onChange={retype} />;
  const schema = { type, description: "For example, a payment's reference. Leave it empty if there is none." };
  return (
    <Card title="The action's result" className="proposal" aside={aside}>
      <Focused>
        <SchemaForm key={type} label="What the other system shows" schema={schema} value={value} onChange={onChange} />
      </Focused>
    </Card>
  );
}

function Focused({ children }: { children: ReactNode }): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => box.current?.querySelector<HTMLElement>("input, textarea, select")?.focus(), []);
  return <div ref={box}>{children}</div>;
}
