import type { Article } from "../article.js";
import { FAILS, PRINTER } from "../terms.js";

export const PRINTER_ARTICLES: readonly Article[] = [
  {
    id: "printer-offline",
    title: "when a printer is offline or jobs do not print",
    type: "hardware",
    subject: `${PRINTER}|spooler`,
    symptom:
      "off ?line|not (\\w+ )?(print|printing|respond*|work*|available)|queue*|spool*|jobs?|nothing (\\w+ )?(happen|print|come)*|" +
      "error state|unavailable|pending|paused|disconnect*|drop*",
    unless: "blank|colou?rs?|(in|print) black|sided|3d|boarding",
    steps: [
      "Check the printer's panel for a paper, ink or cover warning. Turn it off for 30 seconds, then on.",
      "Make sure that it is on the same network as your device, with any VPN off, or reseat its USB cable.",
      "Open the print queue, cancel every job, and turn off Pause and Use Printer Offline.",
      "If a job will not go on Windows, open Services and restart Print Spooler.",
      "Remove the printer in the printer settings, add it again and print a test page.",
    ],
    examples: [
      "My printer says offline",
      "printer won't print anything",
      "documents are stuck in the print queue and I can't cancel them",
      "I click print and nothing happens",
      "the printer is on but the computer says it's not responding",
      "print jobs just sit there pending",
      "print spooler keeps stopping",
      "printer keeps dropping off the wifi",
    ],
  },
  {
    id: "printer-setup",
    title: "to connect a printer to Wi-Fi, a computer or a phone",
    type: "hardware",
    subject: `${PRINTER}|airprint`,
    symptom:
      "setup|install*|add|connect|connecting|drivers?|not (\\w+ )?(find|see|detect|found|show)*|airprint|from my (phone|tablet)|new (router|wifi)",
    unless: "3d|boarding",
    steps: [
      "On the printer's panel, open the network or wireless setup and join your Wi-Fi. With no panel, use the maker's app. Many printers need the 2.4 GHz network.",
      "Put your computer or phone on the same network, not a guest network, and turn off any VPN.",
      "On a computer, open Printers & scanners in the settings and add the printer. On a phone, choose Share > Print.",
      "If it is not found, install the driver from the maker's site, or add it by the IP address on its network page.",
    ],
    examples: [
      "How do I connect my printer to wifi?",
      "need help setting up a new printer",
      "my laptop can't find the printer",
      "where do I get the printer driver to install",
      "how can I print from my phone",
      "we changed routers and the printer won't connect to the new network",
      "add a wireless printer to my mac",
    ],
  },
  {
    id: "paper-jam",
    title: "when paper jams or does not feed",
    type: "hardware",
    subject: `${PRINTER}|paper|tray|sheets`,
    symptom:
      "jam*|paper ~ stuck|(mis)?feed*|(pick|grab|pull)* ~ (paper|sheets|pages)|(out of|no|load) paper|crumpl*|rollers?",
    steps: [
      "Turn the printer off and unplug it. Let a laser printer cool for 15 minutes.",
      "Open the trays and the rear door. Pull stuck paper out slowly with both hands, and look for torn scraps.",
      "Wipe the rubber feed rollers with a slightly damp, lint-free cloth, and let them dry.",
      "Load a small stack of flat, dry paper, with the guides just touching it.",
      "Close every cover firmly and turn it on.",
    ],
    examples: [
      "Printer has a paper jam",
      "it says paper jam but there's no paper stuck",
      "the printer won't pick up paper from the tray",
      "it pulls several sheets at once and keeps jamming",
      "says out of paper when the tray is full",
      "pages come out crumpled and don't feed straight",
    ],
  },
  {
    id: "print-quality",
    title: "when prints are faded, streaked, blank or the wrong colour",
    type: "hardware",
    subject: `${PRINTER}|ink|toner`,
    symptom:
      "streak*|fad(ed|ing)|faint|blank|lines|smudg*|smear*|blurry|stripes?|band*|colou?rs?|pale|patchy|quality|(in|print|printing) black|too light",
    steps: [
      "Check the ink or toner levels, and that any tape is off a new cartridge.",
      "In the print dialogue, turn off draft and greyscale, and choose the paper type that you loaded.",
      "On an inkjet, print a nozzle check from the maintenance menu. If it has gaps, clean the print head up to three times, then align it.",
      "On a laser printer, take out the toner, rock it gently from side to side, refit it and run a cleaning page.",
    ],
    examples: [
      "Prints come out with streaks and lines",
      "the printer is printing blank pages",
      "printouts are faded even with new ink",
      "colours are wrong, everything prints pink",
      "it won't print black, only colour",
      "text is smudged and blurry on the page",
    ],
  },
  {
    id: "printer-cartridge",
    title: "to replace a cartridge or clear a cartridge error",
    type: "hardware",
    subject: "cartridges?|ink|toner",
    symptom:
      "not (\\w+ )?(recogni|detect|accept|regist|install)*|error|incompatible|empty|low|replac*|chang*|install*|missing|levels?",
    steps: [
      "Check that the cartridge's number and region match the list inside the printer's cover or in its manual.",
      "With the printer on, open the cover, wait until it is still and take the cartridge out.",
      "Remove all tape and caps from the new one. Wipe its contacts with a dry, lint-free cloth.",
      "Push it into the matching slot until it clicks, close the cover and restart the printer. Its panel or app shows the levels.",
    ],
    examples: [
      "Printer doesn't recognise the new ink cartridge",
      "how do I replace the toner",
      "cartridge error after changing the ink",
      "it still says ink is low or empty after I put in a new one",
      "how do I check ink levels",
    ],
  },
  {
    id: "print-options",
    title: "to print on both sides, at the right size or to a PDF",
    type: "software",
    subject: PRINTER,
    symptom:
      "sided|duplex|both sides|landscape|portrait|margins?|cut off|paper size|too (small|big)|to pdf|default printer",
    steps: [
      "Open the print dialogue (Ctrl+P or Command+P) and choose the printer, or Save as PDF.",
      "Under the further settings, turn two-sided printing on or off. Without that option, print the odd pages, turn the stack over and print the even ones.",
      "Choose the orientation and the paper size that is loaded, and Fit to page if edges are cut off.",
      "To keep these choices or set the default printer, open Printers & scanners in the system settings.",
    ],
    examples: [
      "How do I print double sided?",
      "duplex printing option is not working",
      "the edges of the page get cut off when I print",
      "it prints in landscape instead of portrait",
      "set the default printer and paper size",
    ],
  },
  {
    id: "scanning",
    title: "to scan a document, or when scanning fails",
    type: "hardware",
    subject: "scan|scans|scanner|scanning",
    symptom: `${FAILS}|how|setup`,
    unless: "virus|finger ?print|qr|boarding|passport",
    steps: [
      "Restart the scanner and the computer. Check the USB cable, or that both are on the same network.",
      "Install the maker's full software: a print-only driver cannot scan.",
      "Put the page face down on the glass, and start from the maker's app, Windows Scan or Image Capture on a Mac.",
      "To start from the scanner's own panel, turn on Scan to Computer in that software and allow it through the firewall.",
      "To send a scan, save it as a PDF and attach it to an e-mail.",
    ],
    examples: [
      "The scanner isn't working",
      "how do I scan a document to my computer",
      "printer prints fine but won't scan",
      "scanner not detected by my laptop",
      "scan to email gives an error",
    ],
  },
];
