import type { Callable, Wrapped } from "../core/call.js";
import { untilAborted } from "./abort.js";
import { type BreakerOptions, Circuit } from "./circuit.js";
import { asInner, frameOf, named, nameOf, policy } from "./derive.js";

/** Stops calling a failing dependency for a while. Make it once, and use it for every call to that dependency. */
export function breaker<Input = void, Output = unknown>(
  fn: Callable<Input, Output>,
  options: BreakerOptions = {},
): Wrapped<Input, Output> {
  const circuit = new Circuit(options);
  const name = nameOf(fn, "breaker", options.name);
  // A function that ignores an enclosing timeout would otherwise hang without ever being counted.
  const watched = named<Callable<Input, Output>>(name, (input, call) =>
    frameOf(call).isTimed ? untilAborted(fn(input, call), call.signal) : fn(input, call),
  );
  return policy(name, (input, call) => circuit.run(watched, input, asInner(call)));
}
