import { toMilliseconds } from "../core/duration.js";
import type { Duration } from "../index.js";

/** It stands still until it is moved. */
export interface Clock {
  now(): Date;
  /** Stops at each time at which something falls due, and resolves once all of it has been acted on. */
  advance(by: Duration): Promise<void>;
}

export function clockOver(time: { now: number }, catchUp: () => Promise<number>): Clock {
  let moving: Promise<unknown> = Promise.resolve();
  async function move(ms: number): Promise<void> {
    const target = time.now + ms;
    for (let due = await catchUp(); time.now < target; due = await catchUp()) time.now = Math.min(due, target);
  }
  return {
    now: () => new Date(time.now),
    async advance(by) {
      const ms = by === 0 ? 0 : toMilliseconds(by, "The time to advance by");
      // Moves that overlap take turns, so that they add up.
      const moved = moving.then(() => move(ms));
      moving = moved.catch(() => {});
      return moved;
    },
  };
}
