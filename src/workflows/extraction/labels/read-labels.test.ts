import { describe, expect, test } from "vitest";
import { start } from "../fixtures/engine.js";
import { CLEAR, DOUBTFUL } from "../fixtures/notes.js";

describe("clinical notes with no model", () => {
  test.each(Object.entries(CLEAR))("are accepted when clear: %s", async (_, { text, fields }) => {
    const { state, output } = await (await start()).run(text);
    expect(state.reports.filter(({ doubtful }) => doubtful).map((report) => report.field + report.problems)).toEqual(
      [],
    );
    expect(output.fields).toEqual(fields);
  });

  test.each(Object.entries(DOUBTFUL))("go to a person when doubtful: %s", async (_, text) => {
    const { output } = await (await start()).run(text);
    expect(output).toMatchObject({ status: "awaiting_human", fields: null });
  });
});

describe("a user's schema with no model", () => {
  const schema = {
    type: "object",
    properties: {
      invoiceNumber: { type: "string" },
      date: { type: "string", format: "date" },
      total: { type: "number" },
    },
    required: ["invoiceNumber", "date", "total"],
  };
  const invoice = "Invoice #: A-17\nDate: 18 March 2024\nSubtotal: 10.00\nTotal: €1.250,50\n";

  test("is read by the names of its fields", async () => {
    const { output } = await (await start({ schema })).run(invoice);
    expect(output.fields).toEqual({ invoiceNumber: "A-17", date: "2024-03-18", total: 1250.5 });
  });

  test.each([
    `${invoice}Rounded total: 1.250,00`,
    invoice.replace("€", "- "),
    invoice.replace("A-17", "TBD"),
    invoice.replace("18 March 2024", "1900-01-01"),
    invoice.replace("Total: €1.250,50", "Total | 12.00 | 14.00"),
    `Previous invoice\n${invoice}`,
    invoice.replace("Date", "Due date"),
    invoice.replace("1.250,50", "1.250"),
    invoice.replace("1.250,50", "12 million"),
    invoice.replace("1.250,50", "1 250,50"),
  ])("is doubted where the label or the number is not plain: %j", async (text) => {
    expect((await (await start({ schema })).run(text)).status).toBe("waiting");
  });
});
