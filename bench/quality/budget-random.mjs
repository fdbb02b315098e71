import { createHash } from "node:crypto";

/** Repeatable numbers from 0 to 1. */
export function seeded(seed) {
  let [bytes, at, block] = [Buffer.alloc(0), 0, 0];
  return () => {
    if (at === bytes.length) {
      bytes = createHash("shake128", { outputLength: 4096 }).update(`${seed} ${block++}`).digest();
      at = 0;
    }
    at += 4;
    return bytes.readUInt32LE(at - 4) / 2 ** 32;
  };
}

export function shuffled(items, random) {
  const keyed = items.map((item) => [random(), item]);
  return keyed.sort(([a], [b]) => a - b).map(([, item]) => item);
}
