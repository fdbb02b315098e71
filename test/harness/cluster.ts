import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createEngine, type Engine } from "surefoot";
import { onTestFinished, vi } from "vitest";
import type { Database } from "./databases.js";
import { Peer, type PeerOptions } from "./peer.js";

export interface Mark {
  readonly point: string;
  readonly subject: string;
  readonly value: string;
  readonly by: string;
}

/** The processes that share one database and one ledger. All are cleared away when the test ends. */
export class Cluster {
  readonly peers: Peer[] = [];
  private readonly engines: Engine[] = [];

  private constructor(
    readonly database: string,
    private readonly ledger: string,
  ) {}

  static async on(database: Database): Promise<Cluster> {
    const folder = mkdtempSync(join(tmpdir(), "surefoot-"));
    const cluster = new Cluster(await database.fresh(folder), join(folder, "ledger.jsonl"));
    writeFileSync(cluster.ledger, "");
    onTestFinished(async () => {
      await Promise.all([...cluster.peers.map((peer) => peer.kill()), ...cluster.engines.map((one) => one.close())]);
      rmSync(folder, { recursive: true });
    });
    return cluster;
  }

  /** A process that has loaded its code but not opened the database. */
  async launch(name: string, faults?: PeerOptions["faults"]): Promise<Peer> {
    const peer = new Peer({ name, faults, ledger: this.ledger });
    this.peers.push(peer);
    await peer.call("ping");
    return peer;
  }

  async join(name: string, { faults, ...options }: PeerOptions = {}): Promise<Peer> {
    const peer = await this.launch(name, faults);
    await peer.call("open", { database: this.database, ...options });
    return peer;
  }

  /** An engine in the test's own process, which reads and decides but runs no node. */
  async observer(): Promise<Engine> {
    const engine = await createEngine({ flows: [], database: this.database, worker: false });
    this.engines.push(engine);
    return engine;
  }

  marks(point?: string): Mark[] {
    const lines = readFileSync(this.ledger, "utf8").split("\n").slice(0, -1);
    return lines.map((line) => JSON.parse(line) as Mark).filter((mark) => point === undefined || mark.point === point);
  }

  /** The ledger in short, such as `["first by a", "second by b"]`. */
  story(): string[] {
    return this.marks().map(({ point, by }) => `${point} by ${by}`);
  }

  async reached(point: string): Promise<void> {
    await vi.waitUntil(() => this.marks(point).length > 0, { timeout: 30_000 });
  }
}
