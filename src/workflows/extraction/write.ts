import { digest } from "../../core/ids.js";
import type { Context } from "../../index.js";
import { learn } from "./examples.js";
import type { Values } from "./fields.js";
import type { ExtractedRecord, Setup } from "./options.js";
import type { Extraction, Patch } from "./state.js";
import { inWords } from "./vet.js";

function idOf({ form }: Setup, { input }: Extraction): string {
  return `doc_${digest(input.text, ...form.fields.map(({ name }) => name).sort()).slice(0, 24)}`;
}

export async function write(s: Extraction, ctx: Context, setup: Setup): Promise<Patch> {
  const { sink, table, form } = setup;
  const { record: fields, faults } = await form.validate(s.cleared as Values);
  if (!fields) throw new Error(`The record no longer fits the schema. ${inWords(faults).join(" ")}`);
  const id = idOf(setup, s);
  const record = { id, source: s.input.source ?? null, reviewed_by: s.reviewed_by ?? null, fields };
  await ctx.effect(
    "write_record",
    async (call) => {
      await (sink ? sink(record, call) : saveLocally(ctx, table, record));
    },
    { idempotent: !sink, show: { action: "Write the record.", id, source: record.source } },
  );
  if (s.level !== "accepted") {
    const kind =
      s.level === "unsupported_document" ? "unsupported" : ctx.answer?.decision === "edit" ? "corrected" : "approved";
    await learn(setup, ctx, id, { kind, text: s.input.text, proposed: s.draft, fields: s.cleared as Values });
  }
  return { written: { id, fields } };
}

/** When a document comes again, what a person decided about it outranks what a tier says now. */
async function saveLocally(ctx: Context, table: string, record: ExtractedRecord<Values>): Promise<void> {
  const earlier = await ctx.records.get<ExtractedRecord<Values>>(table, record.id);
  if (record.reviewed_by || !earlier?.value.reviewed_by) await ctx.save(table, record.id, record);
}

export async function logCandidate(s: Extraction, ctx: Context, setup: Setup): Promise<void> {
  const id = idOf(setup, s);
  if (await ctx.records.get(`${setup.table}-training`, id)) return;
  await learn(setup, ctx, id, { kind: "unsupported", text: s.input.text, proposed: {}, fields: null });
}
