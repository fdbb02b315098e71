import type { Answer, Review } from "surefoot";
import { describe, expect, it } from "vitest";
import { Cluster } from "./harness/cluster.js";
import { DATABASES } from "./harness/databases.js";

const RACES = 200;

describe.each(DATABASES)("$name", (database) => {
  it(`has exactly one winner in each of ${RACES} decision races, and tells the losers who won`, async () => {
    const cluster = await Cluster.on(database);
    const answers: Answer[] = [
      { decision: "approve", by: "first reviewer" },
      { decision: "reject", by: "second reviewer" },
      { decision: "approve", by: "third reviewer" },
    ];
    const racers = await Promise.all(answers.map(async (answer) => ({ answer, peer: await cluster.join(answer.by) })));
    const host = await cluster.join("host");
    const observer = await cluster.observer();
    const approvedBy: string[] = [];
    const winners = new Set<string>();

    for (let race = 0; race < RACES; race++) {
      const { id, reviewId } = await host.call("run", "letter", { id: `letter ${race}` });
      racers.push(...racers.splice(0, 1));
      const results = await Promise.allSettled(
        racers.map(({ peer, answer }) => peer.call<Review>("decide", reviewId, answer)),
      );
      const won = racers.filter((_, index) => results[index]?.status === "fulfilled").map(({ answer }) => answer);
      expect(won).toHaveLength(1);
      const [{ decision, by }] = won as [Answer];
      const refusal = { code: "review_closed", message: expect.stringContaining(`${decision}, by ${by}`) };
      for (const result of results) if (result.status === "rejected") expect(result.reason).toMatchObject(refusal);
      expect((await observer.reviews.get(reviewId as string)).answer).toEqual({ decision, by });
      expect((await observer.wait(id)).reason).toBe(decision === "approve" ? "completed" : "rejected");
      if (decision === "approve") approvedBy.push(by);
      winners.add(by);
    }

    expect(cluster.marks("approved").map(({ value }) => value)).toEqual(approvedBy);
    expect(cluster.marks("send")).toHaveLength(approvedBy.length);
    expect(winners.size).toBeGreaterThan(1);
  });

  it("runs a key once when two processes start it together", async () => {
    const cluster = await Cluster.on(database);
    const peers = await Promise.all([cluster.join("a"), cluster.join("b")]);
    const keys = Array.from({ length: 30 }, (_, index) => `key ${index}`);
    for (const key of keys) {
      const [one, other] = await Promise.all(peers.map((peer) => peer.call("run", "relay", { id: key }, { key })));
      expect(one).toMatchObject({ exit: "SUCCESS" });
      expect(other).toMatchObject({ id: one?.id, exit: "SUCCESS", state: one?.state });
    }
    expect(cluster.marks("first").map(({ subject }) => subject)).toEqual(keys);
    expect(cluster.marks("deliver").map(({ subject }) => subject)).toEqual(keys);
  });

  it("refuses another process's input or flow under a used key, and leaves the first run as it was", async () => {
    const cluster = await Cluster.on(database);
    const [a, b] = await Promise.all([cluster.join("a"), cluster.join("b")]);
    const observer = await cluster.observer();
    const first = await a.call("run", "letter", { id: "one" }, { key: "k" });
    const history = await observer.history(first.id);
    const conflict = { code: "key_conflict", message: expect.stringContaining(first.id) };
    await expect(b.call("run", "letter", { id: "two" }, { key: "k" })).rejects.toMatchObject(conflict);
    await expect(b.call("start", "relay", { id: "one" }, { key: "k" })).rejects.toMatchObject(conflict);
    expect(await observer.history(first.id)).toEqual(history);
    expect(await observer.list()).toHaveLength(1);
  });

  it("loses no write when several processes write at full speed", async () => {
    const cluster = await Cluster.on(database);
    const peers = await Promise.all(["a", "b", "c"].map((name) => cluster.join(name)));
    const runs = await Promise.all(
      Array.from({ length: 900 }, async (_, index) => {
        const [starter, waiter] = [peers[index % 3], peers[(index + 1) % 3]];
        const started = await starter?.call("start", "relay", { id: `parcel ${index}` });
        return waiter?.call("wait", started?.id);
      }),
    );
    expect(runs.filter((run) => run?.exit !== "SUCCESS")).toEqual([]);
    expect(cluster.marks()).toHaveLength(runs.length * 4);
    expect(new Set(cluster.marks("deliver").map(({ subject }) => subject)).size).toBe(runs.length);
    expect(peers.map(({ stderr }) => stderr).join("")).toBe("");
  });

  it("lets several processes create the same new database at once", async () => {
    const launcher = await Cluster.on(database);
    const peers = await Promise.all(["a", "b", "c", "d", "e"].map((name) => launcher.launch(name)));
    for (let round = 0; round < 30; round++) {
      const cluster = await Cluster.on(database);
      await Promise.all(
        peers.map(async (peer) => {
          await peer.call("open", { database: cluster.database, worker: false });
          await peer.call("run", "relay", { id: "parcel" });
          await peer.call("close");
        }),
      );
      expect(await (await cluster.observer()).list({ exit: "SUCCESS" })).toHaveLength(peers.length);
    }
  });
});
