export type { Decision, Priority } from "../../../src/index.js";
export type * from "../../../src/server/api.js";
