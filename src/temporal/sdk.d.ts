// What is used here of Temporal's packages. They are too large to install for every build; test/temporal runs the real ones.
declare module "@temporalio/workflow" {
  export function condition(test: () => boolean, timeoutMs: number): Promise<boolean>;
  export function continueAsNew(...args: unknown[]): Promise<never>;
  export function defineSignal(name: string): object;
  export function proxyActivities<Activities>(options: object): Activities;
  export function setHandler(signal: object, handler: () => void): void;
  export function workflowInfo(): { readonly continueAsNewSuggested: boolean };
}

declare module "@temporalio/activity" {
  export function heartbeat(): void;
}

declare module "@temporalio/client" {
  export class Client {
    constructor(options: { connection: object; namespace: string });
    readonly workflow: { signalWithStart(type: string, options: object): Promise<unknown> };
  }
}

declare module "@temporalio/worker" {
  export class NativeConnection {
    static connect(options: object): Promise<NativeConnection>;
    close(): Promise<void>;
  }
  export class Worker {
    static create(options: object): Promise<Worker>;
    run(): Promise<void>;
    getState(): string;
    shutdown(): void;
  }
  export class DefaultLogger {
    constructor(level: string);
  }
  export const Runtime: { install(options: object): unknown };
  export function bundleWorkflowCode(options: object): Promise<object>;
}
