const SIGN_OFF =
  /^(?:--|(?:(?:kind|best|warm|many|with) )?(?:regards|wishes|thanks|thank you|cheers|best|(?:yours )?(?:sincerely|faithfully)))[ ,.!]{0,3}$/i;
const FOOTER =
  /\b(?:this (?:e-?mail|message)(?: and any (?:attachments|files)[a-z ]{0,25})? (?:is|are|may be|may contain|contains) (?:strictly )?(?:confidential|privileged|intended)|if you (?:have )?received (?:it|this(?: e-?mail| message)?) in error|if you are not the intended recipient|please consider the environment)[^.\n]{0,200}/gi;
/** A name, job title or address has capitals throughout, apart from little words like these. */
const PROSE =
  /(?<![\p{L}\p{N}@./_'’-])(?!(?:of|and|for|the|de|van|von|ext|tel)\b)\p{Ll}+(?![\p{L}\p{N}@:]|\.\S)|\b(?:I|My|MY|You|YOU|PS|P\.S)\b/u;

/** A message without its signature and legal footer, which say who wrote it and not what about. A postscript stays. */
export function withoutSignature(text: string): string {
  const lines = text.split("\n");
  const signOff = lines.findIndex((line, index) => index > 0 && SIGN_OFF.test(line.trim()));
  if (signOff < 0) return text;
  const after = lines.slice(signOff + 1).map((line) => line.replace(FOOTER, ""));
  return [...lines.slice(0, signOff), ...after.filter((line) => PROSE.test(line))].join("\n");
}
