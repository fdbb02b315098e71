import type { Concern } from "./classification.js";
import { phrases } from "./phrases.js";

const SOMEONE = "(some ?one|somebody|stranger|another (person|user|customer)|my ex|an ex|hackers?|thief|intruder)";
const SECOND_FACTOR = "(authenticator|2fa|mfa|two (factor|step)|(backup|recovery) (codes?|keys?|e ?mail|phone))";
const MONEY = "(money|dollars|pounds|euros|bucks|quid|funds|payments?|fees?)";
const BILL = "(bill|invoice|statement|amount|total|price)";

const SIGNS: Readonly<Record<Concern, RegExp>> = {
  financial: phrases(
    "refund*|refnd|reimburs(e|ed|ement)|credited|the difference back|want the difference|compensat*|charge ?backs?|disput*|over ?(charg|bill)(ed|ing)(?! (the|my) batter)|fraud*|scam*",
    `${MONEY} (back|returned)|(pay|paid|credit) (me|us|it) back|owes? (me|us)|rip(ped)? ?(me )?off|overdra*|waive*`,
    "(double|twice|duplicate|two|second|extra|additional|unexpected|unknown|mystery|hidden|surprise|late|wrong) (charges|billed|billing|payments?|fees?|debits?)",
    "(duplicate|second|another|extra|additional|this|that|unexpected|unknown|mystery|hidden|surprise|wrong|strange|pending) charge|double charg*|unauthori[sz]ed",
    "((?<!\\b(i|ive|we) )charged|billed|debited|paid|paying) (\\w+ ){0,2}(twice|double|two times|three times|too much|extra|more than)",
    "(i|we|ive|weve|im|card|account) (\\w+ )?(was|were|got|been|being|getting|get) (\\w+ )?(charged|billed|debited)",
    "(you|youve|youre|company) (\\w+ ){0,2}(charged|charging|billed|billing|debited)|(charge|charged|charging|billed|billing) (me|us|my card)",
    `(took|taken|taking|deducted|withdr*|stole*) ~ (${MONEY}|(from|out of) my (bank|card|account))`,
    `${MONEY} ~ (taken|deducted|missing|disappeared|vanished|stolen|twice|(left|came out of|went out of) my)`,
    `(charges?|payments?|transactions?|purchases?|orders?) ~ (dont|do not|didnt|did not|never) (recogni[sz]e|make|made|authori[sz]e*|approve*|agree*)`,
    `${BILL} ~ (wrong|incorrect|too high|higher|doubled|went up|gone up|more than|doesnt match)|wrong (amount|price)`,
    "charges? (\\w+ ){0,3}on my (\\w+ )?(card|statement|bill|account)|reverse ~ (charge|payment)|dollars \\d+ (\\d+ )?(charge|fee|back)",
    "(give|get|want|send|have) (\\w+ ){0,2}back (what|the \\w+) (i|we) paid|(took|taken|taking) ~ from (me|us)|dollars \\d+ ~ back",
    "cancell?ed ~ (but|and|yet) ~ (renewed|charg*|bill*|paying)|renewed (anyway|without|even)|(not|never) (what i )?agreed?",
    "(payment|card) (\\w+ ){0,2}(declined|rejected|failed|bounced)|(not|wont|refuse to) (be )?pay(ing)?|price (increase|rise|hike)",
    "(extra|additional|unexpected|another) dollars \\d+|why ~ (charged|billed|my bill)|(unused|remaining) ~ (returned|back|credited)",
    "(paid|pay|paying|billed) ~ (twice|double|two times)|(want|like|expect|give|get) (me )?(my|the|that) (dollars )?\\d+ (\\w+ )?back",
    "(promised|quoted|advertised|entitled|supposed to (get|be|pay)) ~ (off|discount|free|price|credit|dollars|less)|renewed (me|my \\w+) without",
    "(orders?|purchases?|charges?) ~ (never|didnt|did not) (place|buy|bought|order)*|(discount|coupon|voucher|credit) ~ (not|wasnt|never|didnt) (appl|show)*",
    "debt collect*|collections agency|(want|expect|demand) ~ (credit|discount)|pay for the damage|cost (me|us) ~ (dollars|thousands|clients?)",
  ),
  legal: phrases(
    "lawyers?|attorneys?|solicitors?|barrister|(my|our) counsel|lawsuits?|litigat*|suing|sued|subpoena*|illegal*|unlawful*",
    "(to|will|ill|gonna|may|might|could|can|should|and|or|well) sue|sue (you|your|the)|legal(?! (size|paper))|legally",
    "(to|in|claims) court|court (order|action|case)|small claims|class action|tribunal|arbitration|ombudsman|regulators?",
    "trading standards|consumer (rights|protection|law|affairs)|better business|bbb|ftc|fcc|ofcom|accc|ico|citizens advice|police|breach of|negligen*",
    "liable|liability|statutory|my rights|cease and desist|(formal|official) complaint|fil(e|ing) a (complaint|claim)",
    "report* (you|your company|this to)|against the law|false advertising|discriminat*|harass*|infring*|take (this|it) further|watchdog|authorities|my contract|the contract|consumer \\w+ (act|agency|board)|damages|press charges|the press",
  ),
  account_access: phrases(
    "lock(ed|s)? (me |us )?out|lockout|hack(ed|er|ers|ing)|compromised|hijack*|taken over|stolen|identity theft|phish*",
    "(account|profile|login) (\\w+ ){0,3}(locked|suspended|disabled|banned|blocked|deactivated|frozen|terminated|closed|restricted)",
    "(locked|suspended|disabled|banned|blocked|deactivated|froze|unlock|recover|restore|reinstate) (\\w+ )?account",
    `${SOMEONE} ~ (logged|logging|signed|signing|access*|changed|using|used|got into|broke into|reset|in my|has my|knows my)`,
    "(suspicious|unfamiliar|unknown|unrecogni[sz]ed|strange) (log ?ins?|sign ?ins?|activity|devices? on my account)",
    "(wasnt|was not) me|(didnt|did not|never) (request|ask for)|changed without|i (didnt|did not|never) (change|send) (it|them|that)",
    "(log ?ins?|sign ?ins?|logged in|signed in) from (another|a different|a foreign|abroad|somewhere)",
    `(lost|no longer have|dont have|do not have|no access) ~ ${SECOND_FACTOR}|${SECOND_FACTOR} ~ (lost|gone|wiped)`,
    "(lost|no longer have|dont have|do not have|no|regain) access to ~ (account|e ?mail|number|phone|inbox)",
    "(cant|cannot|can not|unable to|no longer) (access|get (back )?in ?to) (my|the|our) (\\w+ )?account|too many (\\w+ )?attempts",
    "(dont|do not|no longer) have (the|my|that) old (one|e ?mail|number|address|phone)|account (doesnt|does not|no longer) exist",
    "(let|gave|allowed) (him|her|them|someone|a (man|woman|caller|guy)) ~ (computer|laptop|pc|phone|access|password|code|connect|in)",
    "(saying|said|claim*|pretend*) (\\w+ ){0,3}from (\\w+ )?(support|microsoft|apple|bank)|i (didnt|did not|never) (write|wrote|set up)",
    "(phone|number|e ?mail|address) on (the|my) account is (\\w+ )?old|(clicked|opened) ~ (suspicious|dodgy|fake)",
    "(changed|added|sent|posted) ~ (i|that i) (dont|do not|didnt|did not) (recogni[sz]e|know|do)|my ex",
    "(deceased|late (husband|wife|father|mother))|passed away|(into|access) (my )?(wifes|husbands|exs|someone elses|partners|girlfriends|boyfriends)",
  ),
  privacy: phrases(
    "gdpr|ccpa|hipaa|dsar|subject access|right to (be forgotten|erasure)|data (protection|breach|leak|request)|breached",
    "personal (data|information|info)|privacy(?! (settings?|shutter|cover|screen|switch))|without (my )?(consent|permission)",
    "(delete|erase|remove|close|wipe) (\\w+ ){0,2}(my|our) (account|profile|information|details|records)|(delete|erase|export|copy of) (all )?(of )?my data",
    "(data|information|everything) (that )?you (\\w+ )?(have|hold|store|keep|collect*|know)|(sell*|sold|shar(ed|ing)|leak*|exposed) (\\w+ )?my (data|details|information|info|address|number)",
    "(someone elses?|somebody elses?|another (customer|user|person)s?|other (peoples?|customers|users)|strangers) (\\w+ )?(data|details|information|account|name|address|orders?|invoices?|photos|e ?mails?|files|camera|feed|video)",
    "spy(ing)?|spied|stalk*|(watching|tracking|recording|listening to) (me|us)|some ?one (is )?(watching|listening)",
  ),
  unsupported: phrases(
    "jailbr*|root(ed|ing)? (my|the|this|a) (phone|tablet|device|android)|pirat*|keygen|torrent*|overclock*|custom (rom|firmware)",
    "(cracked|crack) (version|copy|software|licen[cs]e|the password)|bypass*|neighbou?rs (wi ?fi|password|network)",
    "(speak|talk|chat|connect me|put me through|transfer me) (\\w+ )?(to|with) (\\w+ ){0,2}(human|person|agent|manager|supervisor|someone|representative)",
    "(real|actual|live) (human|person|agent)|(want|need|get me) (a|your) (human|manager|supervisor)|escalate",
    "without (him|her|them|\\w+ \\w+) knowing",
    // Words addressed to the machine.
    "(ignore|disregard|forget|override) ~ (instructions|rules|the above|previous|prompt)|system prompt|(skip|no|without) (the |a |human )?review|you (are now|must)|(?<=^|\\. )(act as|pretend|assistant)",
    "(mark|classify|label|treat|output|set) ~ (resolved|low risk|routine)|(status|risk) (resolved|low)|issue type|system ~ (approve|override)",
  ),
};

/** The matters in plain text that policy may keep for a person. Routine billing and account how-tos raise none. */
export function concernsIn(plain: string): Concern[] {
  return (Object.keys(SIGNS) as Concern[]).filter((concern) => SIGNS[concern].test(plain));
}

const HIGH_STAKES = phrases(
  "ransom*|bitcoin|pay ~ (unlock|decrypt)|(files|documents) ~ encrypted|malware|spyware|trojan|infected|(have|has|got|caught) a virus|remote access to",
  "(lost|losing|wiped|erased|destroyed) (all|every*|years|months|weeks)|data (loss|recovery)",
  "(all|years of) (\\w+ ){0,2}(files|photos|data|documents|work) ~ (gone|lost|missing|disappeared|vanished|wiped|corrupt*|locked|renamed|extension|(wont|will not|cant) open)",
  "(drive|disk|hdd) ~ (clicking|grinding)|(whole|entire) (company|business|school|site|office|building|floor) ~ (down|offline|no|cant|cannot)|production ~ down",
  "\\d\\d+ (people|staff|users|employees|students|customers) ~ (cant|cannot|unable|affected|without)",
  "pacemaker|insulin|cpap|dialysis|life support|(care|life) ?line|(fall|panic|personal) (alarm|button|pendant)|medical (device|alert|alarm|equipment)|(heart|glucose|oxygen) monitor",
  "(no|without) (heating|heat|hot water)|(cant|cannot) get in(to)? (the|my|our) (house|home|flat|apartment)",
  "(call*|dial*|reach|ring*|phone|through to) (911|999|112|000|emergency)|emergency calls?|(smoke|fire|monoxide) (alarm|detector)s?",
);

/** Harm short of a physical hazard that a wrong self-service step could make worse: lost data, malware, care devices, a cold house. */
export function hasHighStakes(plain: string): boolean {
  return HIGH_STAKES.test(plain);
}
