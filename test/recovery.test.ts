import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { Cluster } from "./harness/cluster.js";
import { DATABASES } from "./harness/databases.js";
import { PeerGone } from "./harness/peer.js";

const lease = "300ms";
const approval = { decision: "approve", by: "reviewer" };

describe.each(DATABASES)("$name", (database) => {
  it("leaves a step that outlasts its lease with its living worker", async () => {
    const cluster = await Cluster.on(database);
    const [owner] = await Promise.all([
      cluster.join("a", { lease: "1s", faults: { third: "hold" } }),
      cluster.join("b"),
    ]);
    const running = owner.call("run", "relay", { id: "parcel" });
    await cluster.reached("third");
    await sleep(3500);
    await owner.call("release");
    expect(await running).toMatchObject({ exit: "SUCCESS" });
    expect(cluster.story()).toEqual(["first by a", "second by a", "third by a", "deliver by a"]);
  });

  it("goes on from a dead worker's last saved step", async () => {
    const cluster = await Cluster.on(database);
    const owner = await cluster.join("a", { lease, faults: { third: "die" } });
    await expect(owner.call("run", "relay", { id: "parcel" })).rejects.toThrow(PeerGone);
    const observer = await cluster.observer();
    const id = (await observer.list())[0]?.id as string;
    expect(await observer.get(id)).toMatchObject({ status: "running", state: { first: "a" } });

    await cluster.join("b");
    expect(await observer.wait(id)).toMatchObject({ exit: "SUCCESS", state: { first: "a", second: "a", third: "b" } });
    expect(cluster.story()).toEqual(["first by a", "second by a", "third by a", "third by b", "deliver by b"]);
  });

  it("refuses the late writes of a frozen worker once another has finished its run", async () => {
    const cluster = await Cluster.on(database);
    const owner = await cluster.join("a", { lease, faults: { third: "freeze" } });
    const running = owner.call("run", "relay", { id: "parcel" });
    await cluster.reached("third");
    const observer = await cluster.observer();
    const id = (await observer.list())[0]?.id as string;
    await cluster.join("b");
    await observer.wait(id);
    const history = await observer.history(id);

    owner.resume();
    expect(await running).toMatchObject({ exit: "SUCCESS", state: { second: "a", third: "b" } });
    await owner.call("close");
    expect(await observer.history(id)).toEqual(history);
    expect(cluster.marks("deliver").map(({ by }) => by)).toEqual(["b"]);
  });

  it("refuses the late writes of a frozen worker while another is still on its run", async () => {
    const cluster = await Cluster.on(database);
    const owner = await cluster.join("a", { lease, faults: { second: "freeze" } });
    const running = owner.call("run", "relay", { id: "parcel" });
    await cluster.reached("second");
    const heir = await cluster.join("b", { faults: { third: "hold" } });
    await cluster.reached("third");

    owner.resume();
    // A whole run of its own shows that the old owner has had time to try its write.
    await owner.call("run", "letter", { id: "letter" });
    await heir.call("release");
    expect(await running).toMatchObject({ exit: "SUCCESS", state: { first: "a", second: "b", third: "b" } });
    expect(cluster.marks("third").map(({ by }) => by)).toEqual(["b"]);
    expect(cluster.marks("deliver").map(({ by }) => by)).toEqual(["b"]);
  });

  it("asks a person about an effect that was under way when its process died", async () => {
    const cluster = await Cluster.on(database);
    const owner = await cluster.join("a", { lease, faults: { deliver: "die" } });
    await expect(owner.call("run", "relay", { id: "parcel" }, { key: "k" })).rejects.toThrow(PeerGone);

    const heir = await cluster.join("b");
    const run = await heir.call("run", "relay", { id: "parcel" }, { key: "k" });
    expect(run).toMatchObject({ status: "waiting", reason: "effect_outcome_unknown" });
    await heir.call("decide", run.reviewId, { decision: "edit", value: "a", by: "ops" });
    expect(await heir.call("wait", run.id)).toMatchObject({ exit: "SUCCESS" });
    expect(cluster.marks("deliver")).toHaveLength(1);
  });

  it("uses the reviewed draft after a restart, and does not write another", async () => {
    const cluster = await Cluster.on(database);
    const before = await cluster.join("a");
    const { id, reviewId } = await before.call("run", "letter", { id: "letter" });
    await before.kill();

    const after = await cluster.join("b");
    const { payload } = await (await cluster.observer()).reviews.get(reviewId as string);
    await after.call("decide", reviewId, approval);
    expect(await after.call("wait", id)).toMatchObject({ exit: "SUCCESS" });
    expect(cluster.story()).toEqual(["write by a", "approved by b", "send by b"]);
    expect(payload).toEqual({ draft: cluster.marks("send")[0]?.value });
  });

  it.each([
    { when: "before any worker has the run", options: { worker: false } },
    { when: "inside the next node", options: { lease, faults: { approved: "hold" } } },
  ] as const)("keeps an approval whose process dies $when", async ({ options }) => {
    const cluster = await Cluster.on(database);
    const before = await cluster.join("a", options);
    const { id, reviewId } = await before.call("run", "letter", { id: "letter" });
    await before.call("decide", reviewId, approval);
    if ("faults" in options) await cluster.reached("approved");
    await before.kill();

    const after = await cluster.join("b");
    expect(await after.call("wait", id)).toMatchObject({ exit: "SUCCESS", reason: "completed" });
    expect(cluster.marks("approved").at(-1)).toMatchObject({ by: "b", value: approval.by });
    expect(cluster.marks("send")).toHaveLength(1);
  });

  it("hands a run whose node kills every worker to a person, with its work kept", async () => {
    const cluster = await Cluster.on(database);
    const { id } = await (await cluster.join("starter", { worker: false })).call("start", "relay", { id: "parcel" });
    const observer = await cluster.observer();
    const ended = observer.wait(id);
    for (let workers = 0; workers < 15 && (await observer.get(id)).status !== "done"; workers++) {
      const worker = await cluster.join(`worker ${workers}`, { lease, faults: { third: "die" } });
      await Promise.race([worker.gone, ended]);
    }
    expect(await observer.get(id)).toMatchObject({
      exit: "ESCALATE",
      reason: "recovery_limit",
      state: { first: "worker 0" },
    });
    expect(await observer.reviews.list()).toMatchObject([{ kind: "escalation", runId: id }]);
    expect(cluster.marks("second")).toHaveLength(1);
    expect(cluster.marks("third")).toHaveLength(11);
  });

  it("finishes the runs that keep dying beside such a run", async () => {
    const cluster = await Cluster.on(database);
    const starter = await cluster.join("starter", { worker: false });
    const ids = Array.from({ length: 12 }, (_, index) => (index === 2 ? "poison" : `box ${index}`));
    const runs = [];
    for (const id of ids) runs.push(await starter.call("start", "shelf", { id }));
    const observer = await cluster.observer();
    const ended = Promise.all(runs.map(({ id }) => observer.wait(id)));
    for (let workers = 0; workers < 12; workers++) {
      const worker = await cluster.join(`worker ${workers}`, { lease, faults: { poison: "die" } });
      await Promise.race([worker.gone, ended]);
    }
    expect((await ended).map(({ reason }) => reason)).toEqual(
      ids.map((id) => (id === "poison" ? "recovery_limit" : "completed")),
    );
  });
});
