import type { HazardKind } from "./hazard-advice.js";
import { phrases } from "./phrases.js";

const BODY =
  "(finger*|thumbs?|hands?|palms?|wrists?|arms?|elbows?|legs?|thighs?|lap|knees?|ankles?|foot|feet|toes?|head|" +
  "forehead|face|cheeks?|chin|lips?|mouths?|tongue|tooth|teeth|gums|nose|nostrils?|eyes?|eyelids?|ears?|neck|" +
  "throats?|chest|stomach|skin|hair|scalp)";
export const CHILD =
  "(child*|kids?|bab(y|ys|ies)|infants?|toddlers?|sons?|daughters?|grand(sons?|daughters?|child*)|nieces?|nephews?|" +
  "(?<!(its|is|only|about) \\w+ )(year|yr|month|mo)s? old|little ones?)";
const OWN_BODY = `(my|his|her|their|your|our|the|a|${CHILD}) (\\w+ ){0,2}${BODY}`;
const PERSON = `(me|him|her|us|them|myself|himself|herself|someone|(my|our|a|the) (\\w+ )?(${CHILD}|wife|husband))`;
const CELL = "(batt?e?r(y|ys|ies|ie)|power ?bank|cells?)";
const MAINS = "(charger|adapt[eo]r|plug|socket|outlet|cord|cable|wires?|wiring|lead|power (supply|brick|strip)|psu)";
const SHELL = "(case|casing|palm rest|cover|back|bottom|panel|screen|display|trackpad|touchpad|keyboard|chassis|glass)";
const SWOLLEN =
  "(swell*|swol*|puff*|bloat*|expand*|inflat*|balloon*|pillow*|(getting|got|looks?|grown) (bigger|fatter|thicker|fat)|deform*|warp*|chubby|fat|bent|bowed|rounded|misshapen|lump*|bump|enlarged|distended|dented|out of shape)";
const ODOUR = "(smell*|smelt|odou?rs?|stink*|stench|reek*|whiff)";
const PART = "(pieces?|parts?|beads?|magnets?|screws?|balls?|pegs?|eyes?|stuffing|pellets?|springs?|bells?|pins?)";
const DETACH =
  "((came|comes?|coming|fell|falls?|falling|fallen|broke*|breaks?|popp*|pops?|pull*|snapp*) (off|out|loose))";

export interface HazardSign {
  readonly kind: HazardKind;
  readonly risk: "high" | "critical";
  readonly pattern: RegExp;
}

function sign(kind: HazardKind, risk: HazardSign["risk"], ...alternatives: string[]): HazardSign {
  return { kind, risk, pattern: phrases(...alternatives) };
}

/** Wording that is enough alone. The first match decides the advice, so the most urgent come first. */
export const HAZARD_SIGNS: readonly HazardSign[] = [
  sign(
    "fire",
    "critical",
    "fires?|flames?|flaming|ablaze|blaze|alight|ignit(e|ed|es|ing)|combust*|smok(e|ed|es|ey|y|ing|eing)|smou?lder*",
    "spark(s|ed|ing)?|arc(ed|ing)|(an|a \\w+( \\w+)?) arc|explod*|explosi*|blew up|blow(s|n|ing)? up|scorch*|charred|singed|soot*|melt*",
    `${ODOUR} ~ burn*|burn* ~ ${ODOUR}|burn(t|ed)? (marks?|holes?|plastic)|sizzl*|(loud|a) (bang|pop) ~ ${ODOUR}`,
    `(${MAINS}|ports?|pins?|prongs?|connector) (\\w+ ){0,2}(blackened|discolou?r*|(looks?|is|are|went|turned|gone|turning) (black|brown)|burn*)`,
    `${MAINS} ~ (glow* red hot|gooey|soft|warped|deformed)|wisps?|puff of|(black|brown|dark) (marks?|patch) ~ (${MAINS}|port|under*)`,
    "(made|heard|with|was|went) (a |an )?(\\w+ )?(pop(?! ?up)|bang)|(pop|bang|popping) (sound |noise )?and ~ (flash|died|dead|off)",
  ),
  sign(
    "battery",
    "critical",
    `${CELL}( \\w+){0,10} ((getting|growing) (bigger|fatter|thicker)|too (fat|thick)|swel*|swol*|puff*|bloat*|ballooned)`,
    `${CELL} ~ (${SWOLLEN}|whistl*|bulg*|leak*|ooz*|crust*|gunk|residue|hiss*|ticking|popping|crackl*|ruptur*|punctur*|pierced|burst|corro*|vent(ed|ing))`,
    `(${SWOLLEN}|bulg*|leak*|punctured|corroded) (\\w+ ){0,2}${CELL}|battery acid|spicy pillow|thermal runaway`,
    `(laptop|phone|tablet|watch|device|${SHELL}) ~ (swell*|swol*|bulg*|puff(ed|y|ing)|ballooned|hump)|bulg*`,
    `${SHELL} ~ ((is|are|started|keeps|to) (lifting|lift)|separating|to separate|(push|forc|pri|lift)* (up|out|off|apart|open|away) (from|by)|being pushed)`,
    `${SHELL} ~ ((has|is) (lifted|risen|raised|domed|bowing|bowed)|(coming|pulling|peeling) away)`,
    `(${SHELL}|underside|laptop|phone|tablet) ~ (rounded|domed|bowing|bowed|warped|bump|lump|fatter|thicker|unglued|puffing|bloated|expanding|expanded)`,
    `${SHELL} (\\w+ ){0,2}(splitting|(coming|come|came) apart|popp* (up|open|out)|separated)`,
    `gap ~ (${SHELL}|body|frame|halves)|${SHELL} ~ (a gap|(wont|doesnt|no longer) (close|shut) (flat|flush))`,
    `(gunk|goo|crust*|residue|liquid|fluid|powder|stuff) ~ (from|out of|around|in|on) the ${CELL}`,
    "(no longer|not|doesnt|wont) (sits?|lies?|lays?) (flat|level)|(keys|keyboard|trackpad|touchpad) ~ (raised|rising|pushed up)",
  ),
  sign(
    "shock",
    "critical",
    `electrocut*|shock(s|ed|ing)?|zap(s|ped|ping)?|tingl*|jolt(s|ed)?|zing(s|ed)?|electrified|(arm|hand|fingers?) (twitch|jerk|spasm|buzz)*|pins and needles|live wires?`,
    "(feel*|felt) ~ (current|electricity|a buzz|buzzing|prickl*)|(current|electricity) ~ through (me|my)",
    `(exposed|bare|frayed|fraying|chewed) (\\w+ )?(${MAINS}|copper)|(wires?|wiring|copper) ~ (exposed|showing|visible)`,
    `${MAINS} ~ fray*|see ~ (wires|copper)|wires? ~ (sticking|poking) (out|through)|short(ed| circuit*)`,
    `${MAINS} ~ (chewed|stripped|(see|showing) (the )?metal)|chewed ~ ${MAINS}|(prong|pin) ~ (in|inside) the (socket|outlet|wall)`,
    `(crackl*|hiss*|buzz*|fizz*) ~ (from|in|inside) (the|my) (\\w+ )?(charger|adapt[eo]r|plug|socket|outlet|power)|water ~ (socket|outlet|power strip)`,
    `${MAINS}s? ~ (insulation|rubber|sheath*|coating|sleeve) ~ (peel*|split*|worn|torn|crack*|off)|${MAINS} (\\w+ ){0,2}(split|torn|worn through)`,
    "(charger|adapt[eo]r|(?<!smart )plug|socket|outlet) (flashed|popped|banged)|(saw|was) a (\\w+ )?flash(?! drive)",
    `(charger|adapt[eo]r|plug|power (supply|brick|strip))s? (\\w+ ){0,2}(cracked|broke*|split|came) (open|apart)|(bit|bitten|chewing|chews) ~ ${MAINS}`,
    "trip* ~ (breaker|rcd|gfci|fuse*)|(breaker|rcd|gfci) ~ trip*|(blew|blows|blown) ~ fuses?",
    "(charger|adapt[eo]r|plug|socket|outlet|power (supply|brick|strip)) ~ (crackl*|hiss*|buzz*|fizz*|popping)|fizz(es|ed|ing)|(is|are|became) live(?! (view|feed|chat|stream*))",
  ),
  sign(
    "choking",
    "critical",
    "chok*|swallow*|ingest*|aspirat*|gag(s|ged|ging)?|heimlich|airway|windpipe|esophag*|oesophag*|intestin*",
    "suffocat*|asphyx*|(not|couldnt|cant|cannot|unable to|trouble|difficulty|stopped|struggl* to|hard to) breath*",
    `(in|into|inside|from|out of|up|down) (his|her|their|(my|our|the|a) (\\w+ ){0,3}${CHILD}) (mouths?|throats?|nose)`,
    `${CHILD} ~ (ate|eaten|bit (off|through)|spit out|spat out)|cough* up|turn* blue in`,
  ),
  sign("entrapment", "critical", "strang(l|ul)*|entrap*|(a)?round ~ (neck|throat)|tourniquet|circulation|drown*"),
  sign(
    "injury",
    "critical",
    "hospital(s|i[sz]ed)?|emergency (room|department|services|surgery)|(the|to) er|urgent care|ambulance|paramedics?|called 911",
    "stitches|surgery|surgical*|concussion|unconscious|passed out|fainted|seizures?|amputat*|fractur*|death|fatal*",
  ),
  sign(
    "heat",
    "high",
    "over ?heat*|scald*|(too|so|extremely|dangerously|insanely|incredibly|super|red|boiling|scorching|burning) hot",
    `(${CELL}|outlet|socket|plug|power strip) ~ (very|really|unusually) warm|(outlet|socket|plug|power strip) (\\w+ ){0,2}warm`,
    "(casing|plastic|housing|shell) ~ ((gone|going|went|turn*) (yellow|brown|soft)|sag*|warp*|deform*|discolou?r*|bubbl*)",
    "too warm to|so warm ~ that|(?!slightly|mildly|fairly|only|occasionally|usually)\\w+ly hot|(very|really|uncomfortably|unusually) hot|red (patch|mark|spot)* ~ (skin|thighs?|legs?|wrist|arm|face|ears?)",
    "hot (to (the )?touch|enough to)|hot ~ (cant|cannot|couldnt|could not|barely|hardly) (\\w+ )?(touch|hold|pick)",
    `(${MAINS}|${CELL}) ~ (hot|heats up|heating up)|hot ~ (marks?|discolou?r*|blister*)|burn(s|ed|t|ing)?`,
  ),
  sign(
    "chemical",
    "high",
    "toxi[cn]*|poison*|fumes?|chemicals?|carcinogen*|asbestos|phthalates?|cadmium|mercury|formaldehyde|monoxide",
    "lead (paint|levels?|content|test*)|(for|contains?|of) lead|mou?ld(y|ed)?|mildew|bacteri*|contaminat*",
    `${ODOUR}|haze|steam ~ (rising|coming) (from|out)|vapou?r|rash(es)?|hives|allerg*|welts?|itch(y|ing)|irritation`,
    "vomit*|thr(ew|owing) up|nause*|dizz*|lightheaded|wheez*|tight chest|chest ~ tight|watery eyes|short of breath|asthma|(made|makes|making|got|became|felt) (\\w+ ){0,2}(sick|ill)",
    `(liquid|fluid|gel|goo|powder|acid|substance) ~ (leak*|ooz*|seep*|${OWN_BODY})|(leak*|ooz*) ~ (liquid|fluid|gel|goo)`,
    "(gives?|giving|gave|getting|get|causes?) (\\w+ ){0,2}(headaches|migraines?)|blurred vision|cough(ing|ed)|sting(s|ing)?|numb|sores?|weeping|inflam*|eczema",
    "paint ~ (chip*|flak*|peel*|(came|comes|coming|rub*) off)",
  ),
  sign(
    "entrapment",
    "high",
    `(?<!(in|with|on) )(my|his|her|their|${CHILD}) (\\w+ )?${BODY} (\\w+ ){0,2}(stuck|caught|trapped|wedged|lodged|pinch*|tangled|entangled|crushed|jammed)`,
    `(stuck|caught|trapped|wedged|lodged|tangled|entangled|wrapped|wound) (up )?(in|on|around|inside) ${OWN_BODY}`,
    `${BODY} (got|gets?|was|became) (stuck|caught|trapped) (in|inside|between|under)|pinch(ed|es|ing| points?)`,
  ),
  sign(
    "injury",
    "high",
    "injur*|hurt(s|ing)?|bleed*|bled|blood*|bruis*|lacerat*|gash*|wounds?|wounded|blister*|scars?|abrasions?|sprain*",
    "swollen|swelling|pain(s|ful)?|first aid|band ?aids?|bandag*|p(a)?ediatrician|(to|saw|see|seen by|called) (the|a|his|her|our) (doctor|dentist)|x ?rays?|impal*",
    `(cut|cuts|cutting|slic*|scratch*|scrap*|pok(e|ed|es|ing)|stab(s|bed)?|punctur*|pierc*|prick*|nick*|jab*) ~ ${OWN_BODY}`,
    `(cut|cuts|sliced|scratched|poked|stabbed|pricked|struck|hit|hitting|hits) ${PERSON}|(got|was|been|get) (a )?cut (by|on|from)`,
    `(hit|hits|hitting|struck|strik*|smack*|bump*|bang*|slam*|smash*|crush*|whack*|broke|chipped|shot) ~ (?<!with )${OWN_BODY}`,
    `(fell|falls?|landed|toppled|collapsed|tipped) (\\w+ )?(on|onto|on top of) (${PERSON}|${OWN_BODY})`,
    `${CHILD} ~ (fell|flipped|was thrown|tumbled|toppled|face ?plant*)|(he|she) (fell|flipped|tumbled)`,
    "(brakes?|throttle|accelerator|pedal) ~ (fail*|cut out|stuck|stick*|not work*|dont work)|accelerat* ~ (own|itself)",
    `(glass|metal|needle|nail|wire) ~ (in|into) ${OWN_BODY}`,
    `(my|his|her|their) ${BODY} (\\w+ ){0,2}(red|raw|throb*|ach(e|es|ed|ing)|purple|(feels?|felt) (funny|weird|odd|strange))`,
    "(belt|blades?|motor|wheels?|propellers?) ~ (wouldnt|wont|not|didnt) stop|(pulled|dragged|caught) (in )?my (sleeve|hair|clothes)",
    "(threw|thrown|throws|flung) (me|him|her) (off|over)|breathed ~ in|inhal*",
    "sharp|razor|jagged|shards?|splinter*|slivers?|tip(s|ped|ping)? (over|back*|forward)",
    "hearing (loss|damage)|ears? ~ ringing|ringing in|damag* ~ (hearing|eyes)|blinded|(laser|beam) ~ eyes?",
  ),
  sign(
    "choking",
    "high",
    `${CHILD}( \\w+){0,10} (batter*|magnets?) (\\w+ )?missing`,
    `${CHILD} ~ (lick*|suck(ed|ing)|chew*|mouthing) ~ (crack*|broke*|loose|batter*|magnets?|screws?|off)`,
    `small (\\w+ )?(parts?|pieces?)|(magnets?|beads?|stuffing|pellets?) ~ (${DETACH}|loose|exposed)`,
    "(button|coin) (cell|batter*) ~ (loose|out|exposed|accessible|missing)",
  ),
  sign(
    "other",
    "high",
    "danger*|hazard*|unsafe|(not|isnt|arent|no longer) (\\w+ )?safe|safety|recall(s|ed)?|harm(ed|ful)?|deadly|lethal",
    `could (\\w+ ){0,2}(killed|died)|kill (${PERSON}|somebody)|life threatening`,
  ),
];

/** Wording that is often harmless. A sentence that has it is put to the classifier. */
export const FAINT_SIGNS: RegExp = phrases(
  `${BODY}|${CHILD}|${PART} ~ ${DETACH}|${DETACH}|toys?|hot|heat*|glow*|hiss*|crackl*|fizz*|buzz*|bang|leak*`,
  "ooz*|burst*|shatter*|snapp*|collaps*|flew|shot|loose|brakes?|accelerat*|wires?|nails?|needles?|magnets?|brown|split*",
  "flash|plastic|metal|underside|seams?|soft|sore|raw|growing|water|insulation|apart|raised|sticky|gooey|yellow*|marks?|casing|circuit|pop|popped|tick*|swell*|thick*|curv*|shape",
);
