import type { Article } from "../article.js";
import { FAILS } from "../terms.js";

export const WORKPLACE_ARTICLES: readonly Article[] = [
  {
    id: "remote-resource",
    title: "when a shared drive or a remote desktop cannot be reached",
    type: "software",
    subject:
      "(shared|network|mapped) (drive|folder|path|share)|file (share|server)|remote (desktop|computer)|rdp|citrix",
    symptom: `${FAILS}|not (\\w+ )?(connect|open|reach|find|found|access|get|map)*|disconnect*|missing|disappear*|red (x|cross)|tim(es|ed|ing) out`,
    steps: [
      "Check that a website loads. Away from the office, connect to the VPN first.",
      "Restart your computer and sign in with your current password.",
      "Check the name or address of the drive or computer against a colleague's, and type it again.",
      "For a remote desktop, make sure that the other computer is on and not asleep.",
      "If colleagues cannot reach it either, or access is denied, tell whoever runs it.",
    ],
    examples: [
      "I can't open the shared drive",
      "mapped drive has a red cross on it",
      "the network folder is missing from explorer",
      "cannot reach the file server from home",
      "network drive keeps disconnecting",
      "remote desktop times out",
      "RDP can't find the remote computer",
      "unable to connect to my remote desktop",
    ],
  },
  {
    id: "desktop-trouble",
    title: "when the taskbar, desktop icons or clipboard stop working",
    type: "software",
    subject:
      "task ?bar|start (menu|button)|desktop (icons|shortcuts)|icons (on|of|from) (the |my )?desktop|clipboard|copy (and )?paste|(file|windows) explorer",
    symptom: `${FAILS}|not (\\w+ )?(work|open|respond|show)*|freez*|froze*|disappear*|missing|gone|crash*`,
    steps: [
      "On Windows, press Ctrl+Shift+Esc, select Windows Explorer and choose Restart. On a Mac, press Option+Command+Esc and relaunch Finder.",
      "For missing icons on Windows, right-click the desktop and tick View > Show desktop icons.",
      "For a hidden taskbar, turn off automatic hiding in the taskbar settings.",
      "Close any clipboard or remote desktop app, save your work and restart the computer.",
      "Install any waiting system updates.",
    ],
    examples: [
      "my taskbar is not responding",
      "the taskbar has disappeared",
      "start menu won't open",
      "all my desktop icons are gone",
      "the icons on my desktop are missing",
      "copy and paste doesn't work",
      "the clipboard is not working",
      "file explorer keeps freezing",
    ],
  },
];
