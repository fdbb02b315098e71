import type { CommanderError } from "commander";
import { SurefootError } from "../index.js";

const KINDS_OF_ID = {
  run: { name: "run", lookUp: "runs show" },
  rev: { name: "review", lookUp: "reviews show" },
  req: { name: "request", lookUp: "runs list --request" },
} as const;

/** Gives the parser's complaints the same form as every other error, under --json too. */
export function usageError({ code, message }: CommanderError): SurefootError {
  if (code === "commander.help") return new SurefootError("invalid_option", "No command was given.", "Choose one.");
  // `list` is the default, so a mistyped command arrives as its argument.
  if (code === "commander.excessArguments" && message.includes("'list'")) {
    return new SurefootError(
      "invalid_option",
      "That is not a command.",
      "Use list, or show with an ID, or see --help.",
    );
  }
  const problem = message
    .replace(/^error: /, "")
    .replace(/\n\((Did you mean .*)\)$/, ". $1")
    .replace(/(?<![.?])$/, ".");
  const isSplitText = code === "commander.excessArguments" && /'(?:run|reply|decide)'/.test(message);
  const isDashedText = code === "commander.unknownOption" && /'-[^']*\s/.test(message);
  const forText = isSplitText ? "Put text of several words in quotes." : "Put -- before text that starts with a dash.";
  return new SurefootError("invalid_option", problem, isSplitText || isDashedText ? forText : "See --help.");
}

/** The three kinds of ID are printed side by side, and easily mixed up. */
export function checkKindOfId(id: string, wanted: keyof typeof KINDS_OF_ID): void {
  const given = Object.entries(KINDS_OF_ID).find(([prefix]) => prefix !== wanted && id.startsWith(`${prefix}_`))?.[1];
  if (!given) return;
  const problem = `${id} is a ${given.name}'s ID, and this command takes a ${KINDS_OF_ID[wanted].name}'s (${wanted}_…).`;
  throw new SurefootError("not_found", problem, `Look it up with: ${given.lookUp} ${id}`);
}
