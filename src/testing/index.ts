export { action } from "./actions.js";
export type { Clock } from "./clock.js";
export { untakenRoutes } from "./coverage.js";
export { type CrashReport, type CrashTestOptions, crashTest } from "./crash-test.js";
export { type ScriptedModel, type ScriptedReply, scriptedModel } from "./scripted-model.js";
export { type ScriptedAnswer, scriptedReviewer } from "./scripted-reviewer.js";
export { type TestEngine, type TestEngineOptions, testEngine } from "./test-engine.js";
