import { CHILD } from "./hazard-signs.js";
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
  "(i|ive|im) (\\w+ )?(feel|felt|feeling)(?! (like|that|it|as))",
  // A thing changed its size or colour, made a sudden noise, or was in a child's hands.
  "(its|it (is|has|keeps)) (\\w+ )?(getting|got|growing|grown|gone) (bigger|larger|wider|thicker|out of)|there was a (\\w+ )?(crack|snap|noise|flash|thud)",
  "(?<!(screen|display|monitor|picture|video|light|page|window|it) (\\w+ )?)(turned|turning|gone|went) (black|brown|yellow)|lights (went|go) (off|out)",
  `${CHILD} ~ (batter*|magnets?|cable|cord|charger|plug)`,
  // Something was done in their name, or behind their back.
  `(?<!^|\\. |(and|but|so) )i (didnt|did not|never) (?!${OWN_EFFORT})\\w+|(when|while) (im|i am|i was) (not (there|home|here|touching)|asleep)`,
  "(password|card|account|number|address|e ?mail|name|identity) (\\w+ )?(was|were|been|got) (\\w+ )?(changed|used|taken|accessed|posted|copied)|(clips?|videos?|photos?|pictures?|recordings?) of (me|us)",
  "(is|are|keeps?|been) (still )?(reading|using|opening|watching) (my|our) (e ?mails?|mail|messages|account|files)",
  "(which|but|and) i (havent|didnt|have not|did not|never did)(?= \\.|$)|(arent|isnt|werent|wasnt) my",
  "(another|other|extra|second) \\w+ (is )?(signed|logged) in",
  // They say what they will do next, and it is not to try something.
  "(i will|ill|(im|i am) going to|(im|i am) gonna) (?!(\\w+ )?(try|need|wait|have|check|appreciat|grateful|glad|happy|travel|away|work|us|look|get|never|restart|updat|sell|giv))\\w+",
  // Someone else's account.
  "my (?!accounts)(boss|\\w+[^\\Wsu])s (e ?mails?|account|password|messages|inbox)",
  // The company's own data, or another customer's.
  "(your|customer|user|client) (records|database|systems|lists?)|(different|another) (company|customer|person)|(why|how) (do|did|have) you (have|know|get|got|keep)",
);

/** Whether plain text has the grammar of an incident or a threat. Faults are told as what a device does. */
export function takesPersonalTurn(plain: string): boolean {
  return TURNS.test(plain);
}
