// How a crash test sees what a node does to the world.
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { SurefootError } from "../index.js";
import { note, places } from "./trial.js";

const HTTP_CHANNELS = ["undici:request:create", "http.client.request.start"];
const READING_METHODS = ["GET", "HEAD", "OPTIONS"];

let watchers = 0;

/** Marks a function as acting on the world, so that a crash test counts its calls. Elsewhere it changes nothing. */
export function action<Args extends unknown[], Result>(
  name: string,
  fn: (...args: Args) => Result,
): (...args: Args) => Result {
  if (typeof fn !== "function")
    throw new SurefootError("invalid_option", "action was given no function.", "Write action(name, fn).");
  return function (this: unknown, ...args) {
    const place = places.getStore();
    if (place) note(`action "${name}"`, place);
    return fn.apply(this, args);
  };
}

/** Node announces each request of `fetch` and `node:http`, so nothing has to be patched. */
export async function watchingRequests<T>(work: () => Promise<T>): Promise<T> {
  if (watchers++ === 0) for (const channel of HTTP_CHANNELS) subscribe(channel, onRequest);
  try {
    return await work();
  } finally {
    if (--watchers === 0) for (const channel of HTTP_CHANNELS) unsubscribe(channel, onRequest);
  }
}

function onRequest(message: unknown): void {
  const { method, path } = (message as { request: { method: string; path: string } }).request;
  const place = places.getStore();
  // An effect is counted as a whole, and a model call is a POST too. A query may hold a key.
  if (place && !place.effect && !place.isRepeatable && !READING_METHODS.includes(method))
    note(`${method} ${path.split("?")[0]}`, place);
}
