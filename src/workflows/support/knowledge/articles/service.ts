import type { Article } from "../article.js";
import { DEVICE, HEADPHONES } from "../terms.js";

const PRODUCT = `${DEVICE}|screen|display|monitor|keyboard|printer|(smart)?watch|speaker|${HEADPHONES}`;
const PART =
  "(charger|adapt[eo]r|cable|cord|remote|battery|parts?|tips|pads|stylus|dongle|receiver|stand|screws|power supply|keycaps?|strap|tray)";

export const SERVICE_ARTICLES: readonly Article[] = [
  {
    id: "order-status",
    title: "about an order that is on its way or needs changing",
    type: "billing",
    needsTicket: true,
    subject: "order*|package|parcel|deliver*|shipment|tracking|shipped",
    symptom:
      "where|status|track*|not (\\w+ ){0,2}(arriv|receiv|ship|deliver|come|here|show|turn|mov|dispatch)*|late|delay*|when|" +
      "waiting|eta|update on|(cancel|change) ~ (order|address)|processing",
    unless: "card|pizza|food|flight|bags?|luggage",
    steps: [
      "Have the order number ready; it is in your confirmation e-mail.",
      "Open Orders in your account for the status and tracking link, which can take a day to update.",
      "If it shows as delivered, check with neighbours and any safe place or collection point.",
      "To change or cancel it, look for that option on the order. It may not be possible after dispatch.",
    ],
    examples: [
      "Where is my order?",
      "my package hasn't arrived yet",
      "tracking hasn't updated in five days",
      "when will the laptop I ordered ship",
      "can I get a status update on my delivery",
      "I need to change the delivery address on my order",
      "it says delivered but I haven't received the parcel",
    ],
  },
  {
    id: "return-or-exchange",
    title: "about a return, an exchange or a wrong delivery",
    type: "billing",
    needsTicket: true,
    subject: `${PRODUCT}|item|product|order*|box|package|return*|rma`,
    symptom:
      "(to|i|a|can) (return|exchange)|return (label|policy)|send it back|rma|wrong (item|model|colou?r|size|product|one)|(arrived|came) (damaged|broken|dented|without)|missing from",
    unless: "flight|bags?|luggage|card|rate|currenc*|tax|call",
    steps: [
      "Have the order number ready, and keep the packaging and all accessories.",
      "If it is wrong, damaged or incomplete, photograph it with the box and label.",
      "Back up, sign out of and erase any device that holds your data.",
      "Wait for return instructions before you send anything.",
    ],
    examples: [
      "How do I return an item?",
      "I received the wrong model and want to exchange it",
      "the monitor arrived damaged",
      "need a return label for my headphones",
      "the cable was missing from the box",
    ],
  },
  {
    id: "physical-damage",
    title: "about a cracked screen or other damage",
    type: "hardware",
    needsTicket: true,
    subject: `${PRODUCT}|hinge|port|button|key|lid|glass`,
    symptom:
      "crack(ed|s)?|smashed|shattered|snapped|bent|dented|(hinge|port|jack|button) ~ (broke*|loose|wobbl*)|broken? (\\w+ )?(screen|hinge|port|button)|screen (is )?broken|(fell|came|popped|broke) off",
    unless: "seat|plane",
    steps: [
      "Back up your data now, if the device still works.",
      "Do not press on broken glass or force a damaged part. If the device bulges, smells or gets hot, stop using it and tell us.",
      "Photograph the damage, and note the model and serial number.",
      "Find your proof of purchase, so that we can tell you the repair options and any cost.",
    ],
    examples: [
      "I dropped my phone and the screen is cracked",
      "the laptop hinge is broken",
      "charging port is loose and bent",
      "a key fell off my keyboard",
      "how much to repair a smashed tablet screen",
      "the headband on my headphones snapped",
    ],
  },
  {
    id: "liquid-damage",
    title: "when a device has got wet",
    type: "hardware",
    needsTicket: true,
    subject: PRODUCT,
    symptom: "spil*|got wet|soaked|(water|liquid) damage|(in|into) (the )?(water|toilet|sink|pool|bath|rain|wash)",
    steps: [
      "If it is plugged in, switch off at the wall first, with dry hands. Then unplug it and turn it off.",
      "Blot it dry and leave it in moving air for 48 hours. Do not use heat or rice.",
      "Do not charge it or turn it on to test it. If it gets hot, swells or smells, keep away from it and tell us.",
      "Note the model, the serial number and what the liquid was.",
    ],
    examples: [
      "I spilled coffee on my laptop",
      "dropped my phone in water",
      "the tablet got wet in the rain",
      "keyboard is sticky after a juice spill",
    ],
  },
  {
    id: "replacement-part",
    title: "to get a replacement part or accessory",
    type: "hardware",
    needsTicket: true,
    subject: `${PART}|earbud|case`,
    symptom: `(replacement|spare) (\\w+ ){0,2}(${PART}|earbud|case)|(need|buy|order|get|send|lost|misplaced) (me )?(a new|another|my|the) (\\w+ )?(${PART}|earbud)|battery (replac*|swap*)|replace (the|my) battery`,
    unless: "car",
    steps: [
      "Note the product's model and serial number, from its label or its About screen.",
      "Photograph the part and its label, if you still have it.",
      "Find your proof of purchase, in case the warranty covers it.",
      "Meanwhile, use only chargers and batteries that the maker approves.",
    ],
    examples: [
      "I need a replacement charger for my laptop",
      "lost the usb receiver for my mouse, can I get another",
      "where can I buy spare ear tips",
      "can I get the battery replaced",
      "I'd like to order a new remote",
    ],
  },
  {
    id: "warranty-and-repair",
    title: "about a warranty or a repair",
    type: "hardware",
    needsTicket: true,
    subject: "warranty|guarantee|repair*",
    symptom:
      "(under|in|check|claim|register|extend*|long is) ~ warranty|warranty ~ (claim|status|cover*|expire*|period|valid)|(status|update|book|arrange|schedule|send|sent|need*) ~ repair*",
    unless: "car|plane",
    steps: [
      "Note the model and serial number, from the label or the About screen.",
      "Find your proof of purchase, and the repair number if you have one.",
      "For a fault, note what happens and when it began.",
      "Back up your data before you send a device in: a repair can erase it.",
    ],
    examples: [
      "Is my laptop still under warranty?",
      "how do I make a warranty claim",
      "what's the status of my repair",
      "I'd like to book a repair",
      "register my product for the warranty",
    ],
  },
];
