import { everyPhrase } from "./phrases.js";

const SYMPTOM =
  "(smoke|smoking|sparks?|swelling|swollen|bulging|bulge|burning smells?|smells?|overheating|hot|leaking)";

/** Technical terms, names and figures of speech that borrow the words of harm. */
const FALSE_FRIENDS = everyPhrase(
  "(kindle|amazon) fire|fire ?(tv|stick|tablet|hd|os|wall|fox|wire|cube|button|key)|fire(s|d|ing)? (it |them )?up",
  "(toy|lego|play|wooden) fire (trucks?|engines?|stations?)|(not|doesnt|dont|wont|never|didnt|to) fire|rapid fire",
  "burn* (\\w+ ){0,3}(dvds?|cds?|dis[ck]s?|isos?|blu ?rays?)|(dvd|cd|dis[ck]) burn*|burn(s|ed|t|ing)? through (\\w+ ){0,2}(battery|data|ink|toner|batteries|storage|cartridges?)",
  "(screen|oled|image|display) burn(t|ed)?( in)?|burn in|burn(t|ed) (in|into) (the |my )?(screen|display|image)",
  "(backlight|light|screen|ink|colou?rs?) bleed*|bleeding edge|(memory|dns|ram) leak*|smoke test*|hot ?(spots?|keys?|fix*|mail|swap*)",
  "dual ?shock|shock ?(proof|resistant|wave)|(im|i am|was|were|bit) shocked (at|that|to|how|by (the|how))|shocking (service|quality|speeds?)",
  "(a|such a|real|the|total|massive|huge|royal|bit of a) pain(?! in (my|his|her))|painful(ly)? (slow|to use)|(wouldnt|cant|doesnt|wont) hurt",
  "(dont|do not|cant|cannot|not|to|i) recall(?! (it|this|the product))|recall* (an? |the |my )?(sent )?(e ?mails?|messages?)",
  "(blue|black|white) screen of death|ring of death|fatal (error|exception)s?|(bored|sick) to death|safe (mode|boot|senders?)",
  "(not|isnt|arent|less|as|very|look*|nice and|how) sharp|sharp (tv|printer|monitor|aquos|copier|picture|image|text|drop)",
  "(picture|image|text|photos?|display|screen) (\\w+ ){0,2}sharp|pinch (to |and )?zoom*|bloatware|disk doctor",
  "(pull|tear|rip)* my hair out|(bang|hitt?|scratch)* my head(?! on)|(wrap|get)* my head a?round|pain in the (neck|butt)",
  "(phone|inbox|notifications) (is |keeps )?blow* up with|blow* up (the |my |a )?(photo|picture|image)s?|melt ?down",
  "(smoke|fire|monoxide) (alarm|detector)s?(?! (went|goes|going|sounded|was set))|blood (pressure|oxygen)",
  "(doctors?|dentist|hospital) (appointments?|forms?|letters?)|(work|working|works) (at|in|for) (a|the) hospital",
  "bloody (thing|printer|laptop|phone|app|wifi|computer|annoying|useless)|(site|website|link|connection|page) ~ (unsafe|not safe)",
  "(?<!(brakes?|throttle) )(cut|cuts|cutting) (me |us )?(out|off (mid|during|after|in the middle))|face ?(id|time|unlock|recognition)|finger ?prints?",
  "(battery|charge) (\\w+ )?melts away|(so|too|really|very) hot (today|outside|in here|weather)|(bigger|larger|expand* the) (battery|storage)",
  "(expand|inflat)* (the |my )?(storage|memory|range|menu|window)|(text|font|icons?) (\\w+ ){0,2}bigger|(made|heard) a pop ?up",
  "crash(ed|es)? and burn*|(error|problem|issue|bug|it just) hit me",
  "print ?head|hands free|thumb drive|ear ?(buds?|phones?|tips?)|head ?(phones?|sets?)|(for|just for) safety",
  `(no|not|isnt|never|without) (any |visible |signs? of |getting |even )?${SYMPTOM}(( or| nor| no) ${SYMPTOM}){0,4}(?! yet)`,
);

/** Blanks the false friends in plain text, leaving the rest of each sentence to be judged. */
export function withoutFalseFriends(plain: string): string {
  return plain.replace(FALSE_FRIENDS, "_");
}
