import type { EngineOptions } from "../index.js";

export type CommitListener = NonNullable<EngineOptions["onCommit"]>;
export type Drafts = Parameters<CommitListener>[1];
