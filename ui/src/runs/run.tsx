import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Link, useLocation } from "wouter";
import { post, queries } from "../api/client.js";
import { runQuery, useFlows } from "../api/hooks.js";
import { may, useUser } from "../api/session.js";
import type { RunDetail } from "../api/types.js";
import { Card } from "../parts/card.js";
import { Dialog } from "../parts/dialog.js";
import { Failed, Loading, Notice } from "../parts/states.js";
import { Ago } from "../parts/when.js";
import { Value } from "../payload/value.js";
import { InputForm } from "../submit/input-form.js";
import { reasonTitle } from "../text/reasons.js";
import { dateAndTime } from "../text/time.js";
import { money, words } from "../text/words.js";
import { Fork } from "./fork.js";
import { Graph } from "./graph.js";
import { Output } from "./output.js";
import { RunList } from "./run-list.js";
import { RunStatus } from "./status.js";
import { Timeline } from "./timeline.js";

/** A run that has a reason and has not ended is waiting for something, perhaps for days. */
function refreshInterval({ status, reason }: RunDetail): number | false {
  if (status === "done" || status === "cancelled") return false;
  return reason === undefined ? 1000 : 4000;
}

export default function Run({ id }: { id: string }): ReactNode {
  const user = useUser();
  const [, navigate] = useLocation();
  const flows = useFlows().data;
  const {
    data: run,
    error,
    refetch,
  } = useQuery({
    ...runQuery(id),
    refetchInterval: ({ state: { data } }) => data !== undefined && refreshInterval(data),
  });
  if (!run) return error ? <Failed error={error} retry={refetch} /> : <Loading />;
  const flow = flows?.find(({ name, version }) => name === run.flow && version === run.version);
  // The spans and the result hold the score, which would sway the verdict.
  const isBlind = run.status === "waiting" && run.reason === "audit" && may(user, "reviewer");
  return (
    <div className="page">
      <header className="page-heading">
        <div>
          <div className="title">
            <h1>{words(run.flow)} run</h1>
            <RunStatus run={run} />
          </div>
          <p className="facts">
            {run.reason && <span>{reasonTitle(run.reason)}</span>}
            {run.waitsFor?.until && <span>until {dateAndTime(run.waitsFor.until)}</span>}
            {run.parentId && <Link href={`/runs/${run.parentId}`}>Parent run</Link>}
            {run.forkOf && <Link href={`/runs/${run.forkOf}`}>The run it continues</Link>}
            <Ago time={run.createdAt} />
            {run.cost > 0 && <span>{money(run.cost)}</span>}

            <span>{run.id}</span>
          </p>
        </div>
        <div className="buttons">
          {run.mayFork && <Fork run={run} />}
          {run.mayCancel && <Cancel id={run.id} />}
          {run.reviewId && may(user, "reviewer") && (
            <Link href={`/reviews/${run.reviewId}`} className="button primary">
              Open the review
            </Link>
          )}
        </div>
      </header>
      {run.erased && <Notice>The contents of this run have been erased.</Notice>}
      {run.error && <Notice tone="bad">{run.error}</Notice>}
      <div className="payload">
        <div className="column">
          {isBlind && (
            <Notice>
              The result and timeline appear once this random check is decided, so that they cannot sway it.
            </Notice>
          )}
          {!isBlind && run.output != null && (
            <Output title={run.status === "done" ? "Result" : "Result so far"} output={run.output} />
          )}
          {run.mayReply && (
            <Card title="Your reply" className="proposal">
              {run.questions.map((question) => (
                <Notice key={question}>
                  A reviewer asks: <Value value={question} />
                </Notice>
              ))}
              <InputForm
                draftKey={`reply.${run.id}`}
                schema={flow?.input}
                action="Send reply"
                isReply
                send={(input, key) => post(`runs/${run.id}/reply`, { input }, key)}
                onSent={(next) => navigate(`/runs/${next.id}`)}
              />
            </Card>
          )}
          {!isBlind && run.spans.length > 0 && (
            <Card title="Timeline">
              <Timeline spans={run.spans} childRuns={run.children} />
            </Card>
          )}
          {run.children.length > 0 && (
            <Card title="Child runs" className="flush">
              <RunList runs={run.children} />
            </Card>
          )}
          {run.linked.length > 1 && (
            <Card title="Runs of this request" className="flush">
              <RunList runs={run.linked} current={run.id} />
            </Card>
          )}
        </div>
        <div className="column">
          {flow && (
            <Card title="Path taken">
              <Graph flow={flow} path={run.path} />
            </Card>
          )}
        </div>
      </div>
    </div>
  );
}

function Cancel({ id }: { id: string }): ReactNode {
  const [isAsking, setAsking] = useState(false);
  const cancel = useMutation({
    mutationFn: () => post<RunDetail>(`runs/${id}/cancel`),
    onSuccess: (run) => queries.setQueryData(runQuery(id).queryKey, run),
  });
  return (
    <>
      <button type="button" onClick={() => setAsking(true)}>
        Cancel run
      </button>
      {isAsking && (
        <Dialog title="Cancel this run?" onClose={() => setAsking(false)}>
          <p>It stops for good, and its review is closed. Actions that it has already taken are not undone.</p>
          {cancel.error && <Notice tone="bad">{cancel.error.message}</Notice>}
          <div className="buttons">
            <button type="button" className="primary" disabled={cancel.isPending} onClick={() => cancel.mutate()}>
              Yes, cancel it
            </button>
            <button type="button" onClick={() => setAsking(false)}>
              Keep it
            </button>
          </div>
        </Dialog>
      )}
    </>
  );
}
