import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useUser } from "../api/session.js";
import type { RunDetail } from "../api/types.js";
import type { Schema } from "../form/schema.js";
import { SchemaForm } from "../form/schema-form.js";
import { Notice } from "../parts/states.js";
import { useDraft } from "../parts/use-draft.js";

interface InputFormProps {
  draftKey: string;
  schema: Schema | undefined;
  action: string;
  /** A reply may leave out any field, which then keeps its value. */
  isReply?: boolean;
  send: (input: unknown, idempotencyKey: string) => Promise<RunDetail>;
  onSent: (run: RunDetail) => void;
}

/** `crypto.randomUUID` exists only on HTTPS and loopback. */
export function newKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

export function InputForm({
  draftKey,
  schema = { type: "object" },
  action,
  isReply,
  send,
  onSent,
}: InputFormProps): ReactNode {
  // The key changes with the input, so that sending the same thing again after a lost answer starts no second run.
  const [draft, setDraft, discard] = useDraft<{ input?: unknown; key: string }>(
    `surefoot.${useUser().name}.${draftKey}`,
    { key: newKey() },
  );
  const sending = useMutation({
    mutationFn: () => send(draft.input ?? (schema.type === "object" ? {} : ""), draft.key),
    onSuccess(run) {
      discard();
      onSent(run);
    },
  });
  const entries = Object.entries(schema.properties ?? {});
  const isNeeded = ([name]: [string, Schema]): boolean => schema.required?.includes(name) ?? true;
  const optional = entries.filter((entry) => !isNeeded(entry));
  const part = (fields: typeof entries): ReactNode => (
    <SchemaForm
      label="Request"
      schema={
        schema.properties
          ? { ...schema, properties: Object.fromEntries(fields), required: isReply ? [] : schema.required }
          : schema
      }
      value={draft.input}
      onChange={(input) => setDraft({ input, key: newKey() })}
    />
  );
  return (
    <form
      className="controls"
      onSubmit={(event) => {
        event.preventDefault();
        sending.mutate();
      }}
    >
      {part(entries.filter(isNeeded))}
      {optional.length > 0 && (
        <details>
          <summary>Optional details</summary>
          {part(optional)}
        </details>
      )}
      {sending.error && <Notice tone="bad">{sending.error.message}</Notice>}
      <button type="submit" className="primary" disabled={sending.isPending}>
        {action}
      </button>
    </form>
  );
}
