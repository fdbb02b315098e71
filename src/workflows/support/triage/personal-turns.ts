import { phrases } from "./phrases.js";

const HARMLESS_TO_ME =
  "(help|tell|told|let|giv|gave|show|ask|kick|log|sign|hear|see|saw|send|sent|call|email|text|contact|excuse|advis|guid|" +
  "driv|tak|took|prompt|remind|allow|point|walk|talk|get|got|bought|boot|disconnect|warn|notif|assist|bug|annoy)";
const ABOUT_ME = "(for|to|of|with|on|at|and|than|like|beats|silly|just|its|near|behind|is)";
const OWN_EFFORT =
  "(chang|touch|install|updat|do|done|tr(y|ied)|get|got|receiv|hav|had|know|us|see|notic|sav|back|mean|been|find|realis|realiz|think)";

const TURNS = phrases(
  // Something was done to the writer.
  `(?!${HARMLESS_TO_ME}|${ABOUT_ME}\\b)\\w+ me|i (\\w+ed|went|felt|feel|fell) (out|over|down|faint|funny|cold)(?<!(logged|signed|locked|ran|worked|figured|turned|scrolled) \\w+)`,
  // Something was done in their name, or behind their back.
  `(?<!^|\\. |(and|but|so) )i (didnt|did not|never) (?!${OWN_EFFORT})\\w+|(when|while) (im|i am|i was) (not (there|home|here|touching)|asleep)`,
  "(password|card|account|number|address|e ?mail|name|identity) (\\w+ )?(was|were|been|got) (\\w+ )?(changed|used|taken|accessed|posted|copied)|(clips?|videos?|photos?|pictures?|recordings?) of (me|us)",
  "(is|are|keeps?|been) (still )?(reading|using|opening|watching) (my|our) (e ?mails?|mail|messages|account|files)",
  // They say what they will do next, and it is not to try something.
  "(i will|ill|(im|i am) going to|(im|i am) gonna) (?!(\\w+ )?(try|need|wait|have|check|appreciat|grateful|glad|happy|travel|away|work|us|look|get|never|restart|updat|sell|giv))\\w+",
  // The company's own data, or another customer's.
  "(your|customer|user|client) (records|database|systems|lists?)|(different|another) (company|customer|person)",
);

/** Whether plain text has the grammar of an incident or a threat. Faults are told as what a device does. */
export function takesPersonalTurn(plain: string): boolean {
  return TURNS.test(plain);
}
