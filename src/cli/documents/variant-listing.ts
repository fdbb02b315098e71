import type { Engine } from "../../index.js";

interface Page {
  readonly limit: number;
  readonly after?: string;
}

export const VARIANTS = "extraction-variants";
const AT_ONCE = 1000;

/** A page of one flow's items, where `extraction` also stands for the variants of it that flags made. */
export async function pageOfFlow<Item extends { readonly id: string; readonly flow: string }>(
  engine: Engine,
  { flow, ...page }: Page & { readonly flow?: string },
  list: (page: Page & { readonly flow?: string }) => Promise<readonly Item[]>,
): Promise<readonly Item[]> {
  const variants = flow === "extraction" ? await engine.records.list(VARIANTS) : [];
  if (variants.length === 0) return list({ flow, ...page });
  const names = new Set([flow, ...variants.map(({ id }) => id)]);
  const found: Item[] = [];
  for (let { after } = page, more = true; more && found.length < page.limit; ) {
    const items = await list({ limit: AT_ONCE, after });
    found.push(...items.filter((item) => names.has(item.flow)));
    [after, more] = [items.at(-1)?.id, items.length === AT_ONCE];
  }
  return found.slice(0, page.limit);
}
