// A chain inside a plain function: no engine, model or key. Each tier reads a receipt's total with local code.
import { type Check, chain } from "surefoot";
import { z } from "zod";

const amountsIn = (text: string): number[] => (text.match(/\d+\.\d\d/g) ?? []).map(Number);
const cents = (amount: number): number => Math.round(amount * 100);

/** Three independent readings, so that their agreement means something. */
const READINGS = [
  (amounts: number[]) => amounts.at(-1),
  (amounts: number[]) => Math.max(...amounts),
  (amounts: number[]) => amounts.slice(0, -1).reduce((sum, amount) => sum + cents(amount), 0) / 100,
];

const isPrinted: Check<{ total: number }, string> = ({ total }, receipt) =>
  amountsIn(receipt).includes(total) || { field: "total", outcome: "veto", message: "It is not on the receipt." };

const readTotal = chain({
  name: "total",
  schema: z.object({ total: z.number().positive() }),
  checks: [isPrinted],
  tiers: [
    {
      name: "label",
      samples: 1,
      run: (receipt: string, call) => {
        const labelled = receipt.match(/^total:? \d+\.\d\d$/gim) ?? [];
        call.report({ signals: { confidence: labelled.length === 1 ? 1 : 0 } });
        return { total: amountsIn(labelled[0] ?? "")[0] };
      },
    },
    { name: "arithmetic", run: (receipt: string, call) => ({ total: READINGS[call.sample]?.(amountsIn(receipt)) }) },
  ],
});

async function book(receipt: string): Promise<string> {
  const result = await readTotal(receipt);
  if (result.accepted) return `Booked ${result.answer.total}, read by ${result.tier}.`;
  const reasons = result.attempts.map(({ tier, reason }) => `\n  ${tier}: ${reason}`).join("");
  return `For a person (${result.status}). Best guess: ${result.answer?.total ?? "none"}.${reasons}`;
}

console.log(await book("Tea 3.20\nCake 4.50\nTotal 7.70"));
console.log(await book("Tea 3.20\nCake 4.50\nTo pay 7.70"));
console.log(await book("Tea 3.20\nCake 4.50\nTo pay 9.70"));
console.log(await book("Thank you for your visit"));
