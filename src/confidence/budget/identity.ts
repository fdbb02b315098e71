import { digest } from "../../core/ids.js";
import type { Schema } from "../../core/schema.js";
import type { Plan } from "../options.js";
import type { Identity } from "./ledger.js";

/** Raise it when the meaning of stored cases or policies changes. */
const FORMAT = "2";

/** Whatever could change which answers reach the budget, or what their signals mean, starts new evidence. */
export function identityOf(plans: readonly Plan[], budget: number): Identity {
  const { chain, schema, checks, signals } = plans[0] as Plan;
  const tiers = plans.map(({ name, version, run, samples, minimum, weights }) =>
    JSON.stringify([name, version ?? String(run), samples, minimum, weights]),
  );
  const code = [...checks, ...Object.entries(signals).flat()].map(String);
  const evidence = digest(FORMAT, chain, describe(schema), ...tiers, ...code);
  return { chain, evidence, tiers: plans.map(({ name }) => name), budget };
}

function describe(schema: Schema | undefined): string {
  const { jsonSchema } = (schema?.["~standard"] ?? {}) as { jsonSchema?: { input(to: object): unknown } };
  try {
    return String(
      JSON.stringify(jsonSchema?.input({ target: "draft-07", libraryOptions: { unrepresentable: "any" } }) ?? schema),
    );
  } catch {
    // Neither way suits every library. A tier's `version` can then say that the schema has changed.
    return "";
  }
}
