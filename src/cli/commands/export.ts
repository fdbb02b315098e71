import { once } from "node:events";
import { type Engine, SurefootError } from "../../index.js";
import type { ExtractedRecord } from "../../workflows/index.js";
import type { GlobalOptions } from "../config.js";
import { csvLine, flatten } from "../documents/csv-out.js";
import { print, printJson, warn } from "../terminal.js";
import { inWorkspace } from "../workspace.js";

interface ExportOptions extends GlobalOptions {
  readonly format?: "csv" | "jsonl";
  readonly training?: boolean;
}

/** Small, because a training record holds a whole document. */
const PAGE = 100;
const BYTE_ORDER_MARK = "\ufeff";

export function exportTable(table: string, options: ExportOptions): Promise<void> {
  const { training, json, format = training || json ? "jsonl" : "csv" } = options;
  return inWorkspace(options, {}, async ({ engine, config }) => {
    if (training && format === "csv") {
      throw new SurefootError("invalid_option", "Training data is exported as JSON Lines only.", "Leave out --format.");
    }
    const collection = training ? `${table}-training` : table;
    const tables = new Set(config.flows.flatMap((flow) => ("table" in flow ? [String(flow.table)] : [])));
    if ((await engine.records.list(collection, { limit: 1 })).length === 0) {
      const known = `The tables are: ${[...tables].join(", ") || "none"}.`;
      if (tables.has(table)) return warn(`There is nothing in ${collection} yet. ${known}`);
      throw new SurefootError("not_found", `There is no table "${table}".`, known);
    }
    if (format === "csv") await printCsv(engine, collection);
    else for await (const record of recordsOf(engine, collection)) printJson(record);
  });
}

async function printCsv(engine: Engine, collection: string): Promise<void> {
  const cellsOf = ({ fields = {}, id, source, reviewed_by }: ExtractedRecord<object>): Map<string, unknown> =>
    new Map([...flatten(fields), ...flatten({ id, source, reviewed_by }, "record.")]);
  const seen = new Set<string>();
  for await (const record of recordsOf(engine, collection)) for (const name of cellsOf(record).keys()) seen.add(name);
  const columns = [...seen].sort((a, b) => Number(a.startsWith("record.")) - Number(b.startsWith("record.")));
  // Without the mark, Excel reads accented names in a legacy encoding.
  print(BYTE_ORDER_MARK + csvLine(columns));
  for await (const record of recordsOf(engine, collection)) {
    const cells = cellsOf(record);
    print(csvLine(columns.map((name) => cells.get(name))));
  }
}

async function* recordsOf(engine: Engine, collection: string): AsyncGenerator<ExtractedRecord<object>> {
  for (let after: string | undefined; ; ) {
    const page = await engine.records.list<ExtractedRecord<object>>(collection, { limit: PAGE, after });
    yield* page.map(({ id, value }) => ({ ...value, id }));
    if (page.length < PAGE) return;
    after = page.at(-1)?.id;
    if (process.stdout.writableNeedDrain) await once(process.stdout, "drain");
  }
}
