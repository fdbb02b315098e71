import type { Engine } from "../index.js";
import type { Gate } from "./access/gate.js";
import type { Sessions } from "./access/sessions.js";
import type { InboxWatch } from "./inbox-watch.js";
import type { ServerOptions } from "./options.js";
import type { Streams } from "./streams.js";

/** What the routes work with. */
export interface Services {
  readonly engine: Engine;
  readonly options: ServerOptions;
  readonly gate: Gate;
  readonly sessions: Sessions;
  readonly inbox: InboxWatch;
  readonly streams: Streams;
  readonly onError: (error: unknown) => void;
}
