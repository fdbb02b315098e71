import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import type { Run } from "surefoot";

export interface PeerOptions {
  readonly lease?: string;
  readonly worker?: boolean;
  readonly concurrency?: number;
  readonly temporal?: { readonly address: string; readonly taskQueue: string };
  /** A file whose `engineOptions` gives other flows. */
  readonly module?: { readonly url: string };
  /** What this process does on reaching a point that flows.mjs names. A held one goes on after `call("release")`. */
  readonly faults?: Readonly<Record<string, "die" | "freeze" | "hold">>;
}

interface Reply {
  readonly id: number;
  readonly value?: unknown;
  readonly error?: { readonly code?: string; readonly message: string };
}

export class PeerGone extends Error {}

/** An engine in a process of its own, running the built package. */
export class Peer {
  readonly gone: Promise<unknown>;
  /** Background faults and crashes end up here. */
  stderr = "";
  private readonly child: ChildProcess;
  private readonly pending = new Map<number, (reply: Reply) => void>();
  private calls = 0;

  constructor(settings: { readonly name: string; readonly ledger: string } & Pick<PeerOptions, "faults">) {
    this.child = fork(new URL("peer-process.mjs", import.meta.url), [JSON.stringify(settings)], {
      execArgv: [],
      serialization: "advanced",
      stdio: ["ignore", "ignore", "pipe", "ipc"],
    });
    this.child.stderr?.on("data", (text) => {
      this.stderr += text;
    });
    this.child.on("message", (reply: Reply) => this.pending.get(reply.id)?.(reply));
    this.gone = once(this.child, "close");
  }

  /** Calls one of the methods in peer-process.mjs. Rejects with `PeerGone` if the process ends before it answers. */
  async call<T = Run>(method: string, ...args: unknown[]): Promise<T> {
    const id = this.calls++;
    const replied = new Promise<Reply>((resolve) => this.pending.set(id, resolve));
    // A message that cannot be sent means that the process has ended, which `gone` reports.
    this.child.send({ id, method, args }, () => {});
    const reply = await Promise.race([replied, this.gone.then(() => undefined)]);
    this.pending.delete(id);
    if (!reply) throw new PeerGone(`The process ended during ${method}. ${this.stderr}`);
    if (reply.error) throw Object.assign(new Error(), reply.error);
    return reply.value as T;
  }

  freeze(): void {
    this.child.kill("SIGSTOP");
  }

  resume(): void {
    this.child.kill("SIGCONT");
  }

  async kill(): Promise<void> {
    this.child.kill("SIGKILL");
    await this.gone;
  }
}
