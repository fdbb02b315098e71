// The built-in redactor leaves amounts and dates readable. A reviewer of support requests is not to see them.
import { restore } from "../../index.js";

const MONEY =
  /[$£€¥₹] ?\d[\d,.]{0,20}(?<![,.])|\b\d[\d,.]{0,20} ?(?:[$£€¥₹]|(?:usd|gbp|eur|dollars|pounds|euros)\b)|\b(?:usd|gbp|eur) ?\d[\d,.]{0,20}(?<![,.])/gi;
const PURCHASE_DATE =
  /(?<=\b(?:bought|purchased|ordered|paid|delivered|charged|billed)\b[^.!?\n]{0,60})\b(?:\d{1,4}[/.-]\d{1,2}[/.-]\d{1,4}|(?:\d{1,2}(?:st|nd|rd|th)? (?:of )?)?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.? \d{1,4}(?:st|nd|rd|th)?(?:,? \d{4})?)\b/gi;

export function maskPurchases(message: string, placeholders: Map<string, string> = new Map()): string {
  const numbered = (type: string) => (original: string) => {
    const placeholder = `[${type}_${placeholders.size + 1}]`;
    placeholders.set(placeholder, original);
    return placeholder;
  };
  return message.replace(MONEY, numbered("AMOUNT")).replace(PURCHASE_DATE, numbered("PURCHASE_DATE"));
}

/** A reviewer's text, with the amounts and dates of the customer's message put back. */
export function restorePurchases(text: string | undefined, message: string): string | undefined {
  const placeholders = new Map<string, string>();
  maskPurchases(message, placeholders);
  return restore(text, placeholders) as string | undefined;
}
