import { useQuery } from "@tanstack/react-query";
import { type KeyboardEvent, type ReactNode, useState } from "react";
import { Refusal } from "../api/client.js";
import { reviewQuery } from "../api/hooks.js";
import { isSelf, useUser } from "../api/session.js";
import type { Decision, Original, ReviewDetail } from "../api/types.js";
import { changesBetween } from "../form/changes.js";
import { Diff } from "../form/diff.js";
import { Failed, Loading, Notice } from "../parts/states.js";
import { useDraft } from "../parts/use-draft.js";
import { Payload } from "../payload/payload.js";
import { PLACEHOLDER } from "../payload/text.js";
import { inWords } from "../text/words.js";
import { AssignTo, Claim, Reveal, useCommands } from "./actions.js";
import { contentsOf } from "./contents.js";
import { DecisionBar } from "./decision-bar.js";
import { editingOf } from "./editing.js";
import { Editor, ResultEditor } from "./editor.js";
import { HandOver } from "./hand-over.js";
import { Heading } from "./heading.js";
import { Standing } from "./standing.js";
import { Trail } from "./trail.js";
import { Unsent } from "./unsent.js";
import { outcomeOf, REST_TITLES } from "./wording.js";

interface Handlers {
  onDecided: (message: string) => void;
  onNext: () => void;
}

interface Draft {
  readonly note: string;
  readonly edit?: { readonly value: unknown };
  /** A choice holds only for the review as it was when the choice was made. */
  readonly choice?: { readonly decision: Decision; readonly revision: string };
}

export function ReviewPane({ id, ...handlers }: Handlers & { id: string }): ReactNode {
  const { data, error, refetch } = useQuery(reviewQuery(id));
  if (!data) return error ? <Failed error={error} retry={refetch} /> : <Loading />;
  return <Review review={data} {...handlers} />;
}

function Review({ review, onDecided, onNext }: Handlers & { review: ReviewDetail }): ReactNode {
  const user = useUser();
  const [draft, setDraft, discard] = useDraft<Draft>(`surefoot.draft.${user.name}.${review.id}`, { note: "" });
  const [original, setOriginal] = useState<Original>();
  const [commands, deciding] = [useCommands(review.id), useCommands(review.id)];

  const masked = contentsOf(review);
  const shown = original ? contentsOf(review, original) : masked;
  const editing = editingOf(review, masked);
  const isOpen = review.status === "open";
  const canAct = isOpen && review.mayDecide;
  const isStale = draft.choice !== undefined && draft.choice.revision !== review.revision;
  const chosen = canAct && !isStale ? draft.choice?.decision : undefined;
  const value = draft.edit ? draft.edit.value : editing.start;
  const isEdited = draft.edit !== undefined && changesBetween(editing.start, value).length > 0;

  const hidesDoubts = masked.fields?.some((field) => field.doubtful && PLACEHOLDER.test(String(field.value)));
  // The answer may have arrived even though its confirmation did not.
  const wasSent = isSelf(user, review.answer?.by) && review.answer?.decision === draft.choice?.decision;

  function choose(decision: Decision | undefined): void {
    deciding.reset();
    setDraft({ ...draft, choice: decision && { decision, revision: review.revision } });
  }
  function confirm(): void {
    if (!chosen || deciding.isPending) return;
    const edit = chosen === "edit" ? { value: editing.toAnswer(value) } : {};
    const answer = { decision: chosen, revision: review.revision, note: draft.note.trim() || undefined, ...edit };
    deciding.mutate(["decide", answer], {
      onSuccess({ status, kind }) {
        discard();
        onDecided(status === "open" ? "Recorded. It now needs a second person." : `${outcomeOf(kind, chosen)}.`);
      },
    });
  }
  function onKeyDown(event: KeyboardEvent<HTMLFormElement>): void {
    const target = event.target as Element;
    if (target.closest("dialog")) return;
    if (event.key === "Escape" && chosen) {
      choose(undefined);
      event.currentTarget.querySelector("h1")?.focus({ preventScroll: true });
    }
    if (event.key !== "Enter") return;
    const confirms = event.ctrlKey || event.metaKey;
    // Left alone, Enter in a one-line field would submit the form.
    if (confirms || target.matches("input, select")) event.preventDefault();
    if (confirms && !event.repeat) event.currentTarget.requestSubmit();
  }

  const editorProps = { value, onChange: (next: unknown) => setDraft({ ...draft, edit: { value: next } }) };
  const editor =
    review.kind === "unknown_effect" ? (
      <ResultEditor {...editorProps} />
    ) : (
      <Editor editing={editing} {...editorProps} />
    );
  return (
    <form
      className="review"
      onKeyDown={onKeyDown}
      onSubmit={(event) => {
        event.preventDefault();
        confirm();
      }}
    >
      <div className="review-body">
        <Heading review={review} summary={shown.summary} otherReasons={masked.otherReasons} onNext={onNext}>
          {canAct && <Claim review={review} commands={commands} />}
          {canAct && <AssignTo review={review} commands={commands} />}
          {canAct && user.mayReveal && (
            <Reveal id={review.id} isRevealed={original !== undefined} onChange={setOriginal} />
          )}
        </Heading>
        {problemOf(commands.error) && <Notice tone="bad">{problemOf(commands.error)}</Notice>}
        {original && <Notice tone="warn">You are looking at personal data. This has been recorded.</Notice>}
        {isOpen && isStale && !deciding.isPending && (
          <Notice tone="warn">
            Someone answered while you were deciding. Read their answer, then choose again. Your text is kept.
          </Notice>
        )}
        <Standing review={review} editing={editing} />
        {!isOpen && !wasSent && (draft.choice || draft.note || draft.edit) && (
          <Unsent note={draft.note} edit={draft.edit && editing.toAnswer(value)} onDiscard={discard} />
        )}
        {canAct && !original && hidesDoubts && (
          <Notice>
            A value to check is hidden for privacy.{" "}
            {user.mayReveal
              ? "Choose Reveal to see it."
              : "If you cannot judge it, assign this to a colleague who may reveal it."}
          </Notice>
        )}
        <Payload payload={shown} editor={chosen === "edit" && editor} restTitle={REST_TITLES[review.kind]}>
          {review.kind === "escalation" && (
            <HandOver
              runId={review.runId}
              showsRequest={Boolean(original || shown.message || shown.document || Object(review.payload).request)}
            />
          )}
        </Payload>
        <Trail review={review} />
      </div>
      {canAct && (
        <DecisionBar
          review={review}
          chosen={chosen}
          note={draft.note}
          warning={
            isEdited && chosen === "approve"
              ? "Your changes will not be used. To keep them, go back to your edit."
              : undefined
          }
          problem={problemOf(deciding.error)}
          isSending={deciding.isPending}
          changes={
            chosen === "edit" &&
            review.kind !== "unknown_effect" && <Diff before={editing.start} after={value} label={editing.label} />
          }
          onChoose={choose}
          onNote={(note) => setDraft({ ...draft, note })}
        />
      )}
    </form>
  );
}

/** A refusal that comes with the review as it now is needs no words: the screen shows what happened. */
function problemOf(error: Error | null): string | undefined {
  return !error || (error instanceof Refusal && error.review) ? undefined : inWords(error.message);
}
