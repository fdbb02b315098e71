import { type BudgetReport, budgetReports } from "../../index.js";
import type { GlobalOptions } from "../config.js";
import { inert, paint, print, printJson } from "../terminal.js";
import { inWorkspace } from "../workspace.js";

const STRETCHES_SHOWN = 8;

export function budget(options: GlobalOptions): Promise<void> {
  return inWorkspace(options, {}, async ({ engine, json }) => {
    const reports = await budgetReports(engine.records);
    if (json) for (const report of reports) printJson(report);
    else print(reports.map(describe).join("\n\n") || "No chain with an errorBudget has run on this database.");
  });
}

export function percent(share: number | null): string {
  return share === null ? "none" : `${Number((100 * share).toFixed(1))}%`;
}

export function whatIsMissing(labels: number | null): string {
  if (labels !== null) return `About ${labels.toLocaleString("en")} more labels are needed.`;
  return "So far even the surest answers are wrong, or left without a verdict, too often for this budget.";
}

function describe(report: BudgetReport): string {
  const { chain, status, policy, audited, overTime, whatIf } = report;
  const step = Math.ceil(overTime.length / STRETCHES_SHOWN);
  const shares = overTime
    .filter((_, at) => (overTime.length - 1 - at) % step === 0)
    .map(({ review }) => percent(review));
  const lines = [
    policy
      ? `Policy ${policy.version}: at most ${percent(report.bound)} of what it accepts is wrong, at ${percent(report.confidence)} confidence.`
      : `Everything goes to a person. ${whatIsMissing(report.labelsMissing)}`,
    report.revokedAt && `Last revoked: ${report.revokedAt}`,
    `Labels: ${report.labels}, and ${report.unanswered} without a verdict`,
    policy && `Audits: ${audited.wrong} wrong of ${audited.fields}; ${percent(report.auditRate)} of items are drawn`,
    shares.length > 0 && `Review over time: ${shares.join(", ")}`,
    whatIf.length > 0 &&
      `Review by budget, roughly: ${whatIf.map((one) => `${percent(one.review)} at ${percent(one.budget)}`).join(", ")}`,
  ];
  const body = lines.flatMap((line) => (line ? [`  ${line}`] : []));
  return [paint("bold", inert(`${chain}: budget ${percent(report.budget)}, ${status}`)), ...body].join("\n");
}
