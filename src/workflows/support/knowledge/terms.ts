/** Word groups that articles share, in the syntax of `phrases`. */
export const COMPUTER = "(laptop|computer|pc|desktop|mac|imac|windows|machine|dell|hp|lenovo|asus|acer|surface)";
export const MOBILE = "(phone|tablet|samsung)";
export const DEVICE = `(${COMPUTER}|${MOBILE}|device)`;
export const NETWORK = "(wifi|internet|network|connection|router|broadband|wireless|online)";
export const APP =
  "(apps?|programs?|software|games?|client|outlook|excel|word|powerpoint|office|teams|zoom|slack|skype|spotify|" +
  "photoshop|chrome|firefox|edge|safari|browser|whatsapp|instagram|netflix|editor)";
export const BROWSER = "(browser|chrome|firefox|edge|safari|websites?|sites?|web ?pages?|pages?|portal|dashboard)";
export const PRINTER = "print*";
export const HEADPHONES = "(headphones?|earbuds?|buds|airpods?|earphones?|headset)";
export const SMART =
  "(smart (plugs?|bulbs?|lights?|switch|home|devices?|lamp|socket|lock|speaker|display|cam*)|bulbs?|thermostat|" +
  "doorbell|hub|(security|outdoor|indoor|garden) cam*|robot vacuum|alexa|echo dot|google home|nest|hue)";
export const CHANGE = "(chang*|updat*|edit*|switch*|replac*|correct*|fix|modif*|renam*|new|different|swap*|set)";
export const FAILS =
  "(not|no|nothing|never|dead|fail*|broke*|unresponsive|problems?|issues?|trouble|errors?|died|stuck|quit|" +
  "acting up|playing up)";
export const DROPS =
  "(drop*|disconnect*|cut* (out|off)|in and out|on and off|intermittent*|unstable|flaky|los(es|ing)|kick*|" +
  "comes and goes|reconnect*|(goes|going) (down|out|off))";
export const SLOW = "(slow*|sluggish|lag*|crawl*|forever|ages|an age|molasses|snail*|takes? ~ minutes)";
