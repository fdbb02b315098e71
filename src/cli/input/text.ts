import { inputFromText } from "./from-text.js";
import { readHead, readLines } from "./lines.js";
import type { InputShape } from "./shape.js";
import { attempt, type InputRow, LIMITS, type Place, type ReadOptions, type Split, TOO_LONG } from "./source.js";

const MAIL_HEADER = /^(?:from|to|cc|subject|date|sent|received|return-path|delivered-to|message-id|mime-version):\s/i;
const GREETING =
  /^(?:(?:hi|hello|hey|greetings|good (?:morning|afternoon|evening))(?: [\p{L}.'-]+){0,3}[,:]|(?:hi|hello|hey)(?: there| team| all| support)?[.!]?|dear(?: [\p{L}.'/-]+){1,5}[,:!]?|to whom it may concern[,:]?)$/iu;
const SIGN_OFF =
  /^(?:(?:(?:best|kind|warm) )?regards|(?:yours )?(?:sincerely|faithfully)|best wishes|(?:best|cheers|(?:many )?thanks|thank you)(?: in advance)?,|sent from my \w+)(?:[,.]|,? \p{L}+)?$/iu;
const SENTENCE_END = /[.!?…]["')”]?$/;

const NOTES: Readonly<Record<Split, string>> = {
  none: "The file reads like one message, so it is one input. For several, pass --split lines or --split paragraphs.",
  paragraphs: "The lines are wrapped, so each paragraph is one input. Otherwise pass --split none or --split lines.",
  lines: "Each line is one input. If the file is one message, pass --split none.",
};

export async function* readText(path: string, shape: InputShape, options: ReadOptions): AsyncGenerator<InputRow> {
  const split = options.split ?? (await chooseSplit(path, options));
  let start: number | undefined;
  let message = "";
  const finish = (place: Place): InputRow => {
    const text = message;
    [start, message] = [undefined, ""];
    if (text.length > LIMITS.rowCharacters + 1) {
      return {
        ...place,
        error: split === "lines" ? TOO_LONG : `${TOO_LONG} If it is many inputs, pass --split lines.`,
      };
    }
    return { ...place, ...attempt(() => ({ input: inputFromText(shape, text.trim()) })) };
  };
  for await (const { row, progress, text } of readLines(path)) {
    const blank = text.trim() === "";
    if (!blank) start ??= row;
    if (start === undefined) continue;
    if (message.length <= LIMITS.rowCharacters + 1) message += `${text}\n`;
    if (split === "lines" || (split === "paragraphs" && blank)) yield finish({ row: start, progress });
  }
  if (start !== undefined) yield finish({ row: start, progress: 1 });
}

async function chooseSplit(path: string, { onNote }: ReadOptions): Promise<Split> {
  const head = (await readHead(path)).map((line) => line.trim());
  const lines = head.filter(Boolean);
  const split = isLetter(lines) ? "none" : isWrapped(head) ? "paragraphs" : "lines";
  if (lines.length > 1) onNote?.(NOTES[split]);
  return split;
}

function isLetter(lines: readonly string[]): boolean {
  const [first = "", second = ""] = lines;
  // A list in which every line starts "Subject:" is not an e-mail.
  if (MAIL_HEADER.test(first) && first.split(":")[0] !== second.split(":")[0]) return true;
  return (
    GREETING.test(first) ||
    lines
      .slice(1)
      .slice(-5)
      .some((line) => SIGN_OFF.test(line))
  );
}

/** Wrapped prose has long lines that stop in mid-sentence and go on in lower case, and it ends its sentences. */
function isWrapped(lines: readonly string[]): boolean {
  const joints = lines.flatMap((line, index) => (line && lines[index + 1] ? [[line, lines[index + 1]] as const] : []));
  const wraps = joints.filter(
    ([line, next]) => line.length >= 40 && !SENTENCE_END.test(line) && /^\p{Ll}/u.test(next ?? ""),
  );
  const endsSentences = lines.some((line, index) => !lines[index + 1] && SENTENCE_END.test(line));
  return endsSentences && wraps.length > 0 && wraps.length * 2 >= joints.length;
}
