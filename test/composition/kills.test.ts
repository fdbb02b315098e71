import { describe, expect, it, vi } from "vitest";
import { collect, standing, written } from "../../src/engine/fixtures/streams.js";
import { Cluster } from "../harness/cluster.js";
import { DATABASES } from "../harness/databases.js";
import { PeerGone } from "../harness/peer.js";

const url = new URL("flows.mjs", import.meta.url).href;

describe.each(DATABASES)("after SIGKILL on $name", (database) => {
  async function setUp(settings = {}) {
    const cluster = await Cluster.on(database);
    const join = (name, diesAt) =>
      cluster.join(name, { lease: "1s", module: { url, ...settings }, faults: diesAt && { [diesAt]: "die" } });
    return { cluster, join, count: (point) => cluster.marks(point).length };
  }

  it.each([
    ["subflow", 4, ["2"]],
    ["parallel", [4, "SUCCESS"], ["2"]],
    ["map", [2, 4, 6, 8], ["1", "2", "3", "4"]],
  ])("in a child and again in the join, a %s repeats no effect and no cost", async (name, value, shipped) => {
    const { cluster, join, count } = await setUp();
    await expect((await join("a", "shipped 2")).call("run", name, 0, { key: "k" })).rejects.toThrow(PeerGone);
    await (await join("b", "join")).gone;
    const run = await (await join("c")).call("run", name, 0, { key: "k" });
    expect(run).toMatchObject({ exit: "SUCCESS", state: { value }, cost: shipped.length });
    expect([cluster.marks("ship").map(({ subject }) => subject), count("report")]).toEqual([shipped, 1]);
  });

  it("a sleep ends at the time that was first set", async () => {
    const { cluster, join, count } = await setUp();
    const first = await join("a");
    const { id, waitsFor } = await first.call("run", "sleep", 0, { detach: true });
    await first.kill();
    expect((await (await join("b")).call("wait", id)).exit).toBe("SUCCESS");
    const history = await (await cluster.observer()).history(id);
    expect(history.filter(({ type }) => type === "parked")).toHaveLength(1);
    expect(history.find(({ type }) => type === "left").at >= waitsFor.until).toBe(true);
    expect(count("report")).toBe(1);
  });

  it("an event that was sent is kept, and taken once", async () => {
    const { join, count } = await setUp();
    const first = await join("a", "finishing");
    const { id } = await first.call("run", "event", 0, { detach: true });
    await Promise.allSettled([first.call("send", id, "wait", "paid"), first.gone]);
    expect(await (await join("b")).call("wait", id)).toMatchObject({ exit: "SUCCESS", state: { value: "paid" } });
    expect(count("report")).toBe(1);
  });

  it("a fork goes on, and repeats no effect", async () => {
    const { cluster, join, count } = await setUp();
    const first = await join("a", "forked");
    const { id, requestId } = await first.call("run", "fork", 0);
    await expect(first.call("fork", id, { state: { value: "open" } })).rejects.toThrow(PeerGone);
    const [fork] = await (await cluster.observer()).list({ requestId });
    expect(await (await join("b")).call("wait", fork.id)).toMatchObject({ exit: "SUCCESS", forkOf: id });
    expect(count("charge")).toBe(1);
  });

  it("a stream in another process retracts the dead worker's text", async () => {
    const { cluster, join } = await setUp();
    const first = await join("a", "written");
    const { id } = await first.call("start", "stream", 0);
    const following = collect((await cluster.observer()).stream(id));
    await first.gone;
    await join("b");
    const events = await following;
    expect([written(events), standing(events)]).toEqual([["from a", "retract", "from b"], ["from b"]]);
  });

  it("a schedule finishes its firing, and two workers fire each later one once", async () => {
    const { cluster, join, count } = await setUp({ everySecond: true });
    await (await join("a", "ticked")).gone;
    await Promise.all([join("b"), join("c")]);
    const observer = await cluster.observer();
    const firstRun = (await observer.list()).at(-1);
    expect((await observer.wait(firstRun.id)).exit).toBe("SUCCESS");
    await vi.waitUntil(() => count("tick") >= 3, { timeout: 30_000 });
    const times = cluster.marks("tick").map(({ subject }) => subject);
    expect(times).toEqual([...new Set(times)]);
  });
});
