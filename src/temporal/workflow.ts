// Runs in Temporal's sandbox. It knows a run only by its ID, and lives only while the run has work or a timer.
import {
  condition,
  continueAsNew,
  defineSignal,
  proxyActivities,
  setHandler,
  workflowInfo,
} from "@temporalio/workflow";

interface Activities {
  advance(runId: string): Promise<number | undefined>;
}

export async function surefootRun(runId: string, taskQueue: string): Promise<void> {
  // The engine enforces a flow's limits. An activity is tried again only when its worker is lost or closes.
  const { advance } = proxyActivities<Activities>({
    taskQueue,
    startToCloseTimeout: "365d",
    heartbeatTimeout: "10s",
    retry: { initialInterval: "1s", maximumInterval: "30s" },
  });
  let hasWork = false;
  setHandler(defineSignal("wake"), () => {
    hasWork = true;
  });
  while (!workflowInfo().continueAsNewSuggested) {
    hasWork = false;
    const dueInMs = await advance(runId);
    if (typeof dueInMs === "number") await condition(() => hasWork, Math.max(dueInMs, 1));
    else if (!hasWork) return;
  }
  await continueAsNew(runId, taskQueue);
}
