import { type Flow, flow } from "../../index.js";
import { reasonOf, sorterFor } from "./classify.js";
import { defaultRoutingPolicy } from "./default-policy.js";
import { finalize, specialistNode, validateDraft } from "./handling.js";
import { intake, requestOf, reviewerQuestion } from "./intake.js";
import { checkOptions, type RoutingOptions } from "./options.js";
import { outputOf, type RoutingOutput } from "./output.js";
import { pendingAction, ROUTES } from "./routes.js";
import { defaultSpecialists } from "./specialists/index.js";
import { ORDER_NUMBERS, refund } from "./specialists/refund.js";
import { inputSchema, type Routing, type RoutingInput, type RoutingState, stateSchemaFor } from "./state.js";

/** Sends each request to one specialist, back to the requester, or to a person. With no options it runs locally. */
export function routingFlow(options: RoutingOptions = {}): Flow<RoutingInput, RoutingState, RoutingOutput> {
  const { policy = defaultRoutingPolicy, validate, limits } = options;
  const specialists = options.specialists ?? defaultSpecialists;
  checkOptions(options, specialists);
  const { classify, learn } = sorterFor(options, specialists);
  return flow("routing", {
    input: inputSchema,
    state: stateSchemaFor(Boolean(options.specialists ?? options.policy ?? validate), Object.keys(specialists)),
    output: (s, run) => outputOf(s, run, specialists),
    priority: (s) =>
      s.verdict?.advice ? "critical" : s.verdict?.needs_human || s.verdict?.restricted ? "high" : "normal",
    showOnEscalation: (s) => s.input.input,
    sensitive: Object.values(specialists).includes(refund) ? ORDER_NUMBERS : undefined,
    limits,
  })
    .node("intake", (s, ctx) => intake(s, ctx, policy, specialists))
    .node("classify", classify)
    .review("check_type", {
      show: (s) => ({ message: requestOf(s).text, type: s.classification?.type, likely: s.classification?.likely }),
      reason: reasonOf,
      edits: "chosen_type",
      timeout: "24h",
      labels: {
        approve: "the type is right: go on to its specialist",
        edit: "go on with the type that you give",
        reject: "no specialist fits: ask the requester what they need",
        escalate: "hand the request to a person",
        request_more_info: "ask the requester; your note is sent as the question",
      },
    })
    .node("learn_type", learn)
    .node("specialist", specialistNode(specialists))
    .node("validate", (s, ctx) => validateDraft(s, ctx, specialists, validate))
    .review("approval", {
      show: proposalOf,
      timeout: "24h",
      labels: {
        approve: "carry out the action, if there is one, and send the reply",
        reject: "do nothing, and tell the requester that it was not approved",
        request_more_info: "ask the requester; your note is sent as the question",
      },
    })
    .node("ask_for_reviewer", (_, ctx) => reviewerQuestion(ctx))
    .node("finalize", (s, ctx) => finalize(s, ctx, specialists))
    .routes("intake", ROUTES);
}

function proposalOf(s: Routing): unknown {
  const action = pendingAction(s);
  return {
    message: requestOf(s).text,
    type: s.classification?.type,
    action: action?.summary ?? "None.",
    details: action?.details,
    reply: s.result?.answer ?? s.result?.question,
    already_done: s.completed_actions.map(({ confirmation }) => confirmation),
  };
}
