import type { GlobalOptions } from "../config.js";
import { clip, inert, print, printJson, printTable, shortTime } from "../terminal.js";
import { inWorkspace } from "../workspace.js";

export function listDeliveries(options: GlobalOptions & { limit: number }): Promise<void> {
  return inWorkspace(options, {}, async ({ engine, json, command }) => {
    const found = await engine.deliveries.failures(options.limit + 1);
    const failures = found.slice(0, options.limit);
    if (json) return failures.forEach(printJson);
    if (failures.length === 0) return print("No failed deliveries.");
    printTable(
      ["ID", "CHANNEL", "EVENT", "ABOUT", "TRIES", "NEXT TRY", "ERROR"],
      failures.map(({ id, channel, event, subject, tries, nextAt, error = "" }) => [
        String(id),
        channel,
        event,
        clip(subject, 30),
        String(tries),
        nextAt ? shortTime(nextAt) : "given up",
        error,
      ]),
    );
    if (found.length > failures.length) print(`There are more than ${options.limit}. Raise --limit.`);
    print(`\nTry one now:  ${inert(command("deliveries retry <id>"))}`);
  });
}

export function retryDelivery(id: number, options: GlobalOptions): Promise<void> {
  return inWorkspace(options, {}, async ({ engine, json }) => {
    await engine.deliveries.retry(id);
    if (json) printJson({ id, due: true });
    else print(`Delivery ${id} is due now. If it fails again, it stays on the list.`);
  });
}
