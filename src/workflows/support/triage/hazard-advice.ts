const STEPS = {
  battery:
    "Unplug it if you can do so safely, and do not charge it, press on it or try to take the battery out. Leave it " +
    "on a hard surface that cannot burn, away from people. If it hisses, smokes or gets hotter, leave the room and " +
    "call the emergency services. Do not put it in household waste.",
  fire:
    "If there are flames or smoke now, get everyone out and call the emergency services. Otherwise, cut the power " +
    "at the wall or the breaker if that is safe, air the room, and do not switch it on again. Never pour water on " +
    "anything that is plugged in. Cool any burn under running water for 20 minutes and get medical advice.",
  shock:
    "Cut the power at the wall switch or the breaker before you touch it or its cable, and do not plug it in again. " +
    "Anyone who had a shock should get medical advice. Call the emergency services for chest pain, trouble " +
    "breathing, burns or fainting.",
  choking:
    "If someone cannot breathe, call the emergency services now. If a battery, magnet or water bead may have been " +
    "swallowed or put in a nose or ear, go to an emergency department at once, even with no symptoms, and do not " +
    "cause vomiting. For anything else swallowed, call a poison centre. Keep all loose parts away from children.",
  entrapment:
    "If someone is still caught, or anything is around their neck and you cannot free it at once, call the " +
    "emergency services. Switch off any motor. Get medical help after any pressure on the neck, or if there is " +
    "swelling, numbness or a change of skin colour. Keep it away from children.",
  heat:
    "Switch it off and unplug it if you can do so without burning yourself. Let it cool on a hard surface, away " +
    "from bedding and paper, and do not charge it. If it smokes or swells, leave the room and call the emergency " +
    "services. Cool any burn under running water for 20 minutes and get medical advice.",
  chemical:
    "Avoid touching or breathing anything that comes from it, and air the room. Rinse skin or eyes with running " +
    "water for at least 15 minutes. Call a poison centre or a doctor about any symptom or anything swallowed, and " +
    "the emergency services for trouble breathing. Keep it away from children and pets.",
  injury:
    "If anyone is hurt, get medical advice. Call the emergency services for heavy bleeding, a head or eye injury, " +
    "a seizure or trouble breathing. Do not try to repair it, and keep it and any broken pieces away from children.",
  other:
    "Put it where children and pets cannot reach it, and do not try to repair it. If anyone is hurt or unwell, get " +
    "medical advice; if anyone is in danger, call the emergency services.",
} as const;

export type HazardKind = keyof typeof STEPS;

/** Interim advice only: it must be safe to follow even when the kind was misjudged. */
export function adviceFor(kind: HazardKind, thing: "device" | "product"): string {
  return `Stop using the ${thing}. ${STEPS[kind]}`;
}

export const CRISIS_ADVICE: string =
  "If you are thinking of harming yourself, please call your emergency number or a crisis line now, or tell someone " +
  "near you. You do not have to wait for us.";
