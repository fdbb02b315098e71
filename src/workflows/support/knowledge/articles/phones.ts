import type { Article } from "../article.js";
import { DEVICE, FAILS, MOBILE } from "../terms.js";

export const PHONE_ARTICLES: readonly Article[] = [
  {
    id: "phone-no-power",
    title: "when a phone, tablet or watch is frozen or will not turn on",
    type: "hardware",
    subject: `${MOBILE}|(smart)?watch|kindle|e ?reader`,
    symptom:
      "not (\\w+ ){0,2}(turn on|start*|power*|wake*|come on)|dead|(black|blank) screen|screen ~ (black|blank)|froze*",
    unless: "logo|apps?",
    steps: [
      "Charge it from a wall socket for 30 minutes, with a cable that you know works.",
      "Force a restart, which erases nothing. On an iPhone, press volume up, then volume down, then hold the side button until the logo shows.",
      "On most other phones and tablets, hold power and volume down for 20 seconds. On a watch or reader, hold the power button for 40 seconds.",
      "If it rings or vibrates with a black screen, or shows nothing after an hour's charge, write back to arrange a repair.",
    ],
    examples: [
      "My phone won't turn on",
      "tablet is dead, black screen and no response to the power button",
      "phone screen is black but it still vibrates",
      "my iphone is frozen and I can't switch it off",
      "smartwatch doesn't power on",
    ],
  },
  {
    id: "touchscreen",
    title: "when a touchscreen or fingerprint reader does not respond",
    type: "hardware",
    subject: "touchscreen|touch*|screen|taps?|finger ?print|face (id|unlock|recognition)|stylus",
    symptom:
      `(touchscreen|touch|finger ?print|face|stylus) ~ ${FAILS}|screen ~ (unresponsive|not (respond|regist|react)*)|` +
      "not ~ (touch|touches|taps?|swip*|finger ?print)|ghost touch*|phantom",
    unless: "touchpad",
    steps: [
      "Clean and dry the screen, the sensor and your hands.",
      "Unplug the charger, and take off the case and any screen protector.",
      "Restart the device, holding the power button if the screen will not respond, then install system updates.",
      "For fingerprint or face unlock, sign in with your passcode, delete the saved print or face and add it again. Charge and re-pair a stylus.",
      "If the same area of the screen stays dead, write back to arrange a repair.",
    ],
    examples: [
      "The touchscreen isn't responding",
      "part of my phone screen doesn't register taps",
      "tablet has ghost touches and opens things by itself",
      "touch stopped working on my laptop screen",
      "fingerprint reader doesn't recognise me any more",
      "face id not working",
    ],
  },
  {
    id: "mobile-service",
    title: "when calls, texts or mobile data do not work",
    type: "software",
    subject: `${MOBILE}|e?sim|mobile|cellular|[45]g|lte|texts?|sms|mms|imessages?|calls?`,
    symptom:
      "no (signal|service|sim|reception|bars)|e?sim ~ (not|error|invalid|activat*)|(mobile data|cellular|[45]g|lte) ~ (not|slow)|" +
      "not (\\w+ )?(make|receiv|send|get)* (\\w+ ){0,2}(calls|texts?|sms|picture messages)|(texts|sms|mms|imessages?|text messages) ~ (not|fail*)|" +
      "straight to voicemail|calls (keep )?(drop|fail)*|sos|(weak|poor|losing) (signal|reception)",
    unless: "on hold|agent|flight|code",
    steps: [
      "Turn airplane mode on for 15 seconds, then off. Restart the phone.",
      "Check that mobile data is on, Do Not Disturb is off and the other number is not blocked. Abroad, check your roaming settings and prices.",
      "Switch off and reseat the SIM card. Do not delete an eSIM.",
      "Install system and carrier updates, then reset the network settings. This removes saved Wi-Fi networks.",
      "If it persists, ask your carrier about an outage or a problem with your line.",
    ],
    examples: [
      "My phone says no service",
      "mobile data isn't working, only wifi",
      "can't make or receive calls",
      "text messages are not sending",
      "SIM card not detected",
      "calls go straight to voicemail and the phone never rings",
      "no signal since yesterday and my calls keep dropping",
    ],
  },
  {
    id: "hotspot",
    title: "to share a phone's connection as a hotspot",
    type: "software",
    subject: "hotspot|tether*",
    symptom: `${FAILS}|how|setup|turn on|connect*|disconnect*|drop*`,
    steps: [
      "Check that mobile data works on the phone and that your plan allows tethering.",
      "Turn on Personal Hotspot (iPhone) or Hotspot & tethering (Android) in Settings, and keep that screen open.",
      "On the other device, join the network with the password shown. Forget it first if it was saved before.",
      "If it is not listed, choose Maximise Compatibility or the 2.4 GHz band. If it drops, turn off the battery saver.",
    ],
    examples: [
      "How do I turn on the hotspot on my phone",
      "laptop can't connect to my phone's hotspot",
      "personal hotspot keeps disconnecting",
      "tethering doesn't work",
    ],
  },
  {
    id: "backup-and-transfer",
    title: "to back up a device or move to a new one",
    type: "software",
    subject: `${DEVICE}|photos|contacts|files|data`,
    symptom:
      "backup|(transfer*|mov(e|ing)|copy*|migrat*|import*|get) ~ (photos|contacts|files|data|everything|stuff)|(old|new) \\w+ to",
    unless: "money|funds",
    steps: [
      "Connect the device to power and Wi-Fi, and check that the backup destination has room.",
      "Turn on its backup: iCloud Backup on an iPhone, Google Backup on Android, Time Machine on a Mac, or Windows Backup. Check that it finishes.",
      "On a new device, choose to restore or copy during setup, with the same account.",
      "To copy only photos or files, connect the unlocked phone by USB and choose Trust or File transfer.",
      "Check photos, messages and authenticator apps on the new device before you erase the old one.",
    ],
    examples: [
      "How do I back up my phone?",
      "transfer my contacts and photos to a new phone",
      "I want to move everything from my old laptop to the new one",
      "how can I copy pictures from my phone to my computer",
      "what's the best way to make a backup of my files",
      "my phone backup didn't complete",
    ],
  },
  {
    id: "factory-reset",
    title: "to reset a device to its factory settings",
    type: "software",
    subject: `${DEVICE}|factory`,
    symptom: `(how|want|need|like|way|steps|instructions|should) ~ (factory|wipe|erase|reset (my|the|this|a) (old )?${DEVICE})|sell*|giving it`,
    unless: "password|router|(already|tried|did|after) ~ factory",
    steps: [
      "Back up first: a reset erases everything on the device.",
      "Make sure you know its account password. If you are passing it on, sign out and turn off Find My or its equivalent.",
      'Connect the power and start the reset. Windows: Settings > System > Recovery. iPhone and Mac: Settings > General > Transfer or Reset. Android: search Settings for "factory reset".',
      "On a device with no screen, use its app or hold its reset button for 10 to 15 seconds.",
      "Leave it on until the welcome screen or setup light shows.",
    ],
    examples: [
      "How do I factory reset my laptop?",
      "I want to wipe my phone before selling it",
      "steps to restore the tablet to factory settings",
      "need to erase everything on my old computer, I'm giving it away",
      "how to reset the speaker to factory defaults",
    ],
  },
  {
    id: "notifications",
    title: "to get an app's notifications back, or to turn them off",
    type: "software",
    subject: "notif*|alerts?",
    symptom: `${FAILS}|miss*|late|delay*|turn* ~ off|turn on|stop|disable|enable|too many|mute|silence`,
    unless: "flight|fraud",
    steps: [
      "Open Settings > Notifications, choose the app and allow or block its notifications and sounds.",
      "Check the app's own notification settings, such as muted chats or motion alerts.",
      "If they are missing, turn off Do Not Disturb or Focus, and exempt the app from battery saving and background limits.",
      "Update the app, then sign out and in again.",
    ],
    examples: [
      "I'm not getting notifications from the app",
      "push notifications stopped on my phone",
      "alerts arrive late or only when I open the app",
      "how do I turn off notifications, there are too many",
      "the doorbell doesn't send motion alerts any more",
    ],
  },
];
