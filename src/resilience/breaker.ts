import type { Callable, Wrapped } from "../core/call.js";
import { type BreakerOptions, Circuit } from "./circuit.js";
import { derive, nameOf, policy } from "./derive.js";

/** Stops calling a failing dependency for a while. Make it once, and use it for every call to that dependency. */
export function breaker<Input = void, Output = unknown>(
  fn: Callable<Input, Output>,
  options: BreakerOptions = {},
): Wrapped<Input, Output> {
  const circuit = new Circuit(options);
  return policy(nameOf(fn, "breaker", options.name), (input, call) => circuit.run(fn, input, derive(call)));
}
