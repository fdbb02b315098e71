import type { Page } from "./api.js";

/** `found` was asked for with a limit one higher, which tells whether there is more. */
export function pageOf<Item extends { readonly id: string }>(found: readonly Item[], limit: number): Page<Item> {
  const items = found.slice(0, limit);
  return { items, next: found.length > limit ? (items.at(-1) as Item).id : null };
}
