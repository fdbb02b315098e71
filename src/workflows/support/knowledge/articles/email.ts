import type { Article } from "../article.js";

const MAIL = "email|outlook|gmail|inbox|outbox|mailbox|thunderbird";

export const EMAIL_ARTICLES: readonly Article[] = [
  {
    id: "email-not-sending",
    title: "when e-mail will not send",
    type: "software",
    subject: `${MAIL}|attach*|smtp`,
    symptom:
      "not (\\w+ )?(send|sent|go out|going out|attach|deliver)*|outbox|bounc*|undeliver*|smtp|outgoing|too (large|big)",
    steps: [
      "Check that you are online, that Work Offline is off and that the mailbox is not full.",
      "Open the Outbox and remove the oldest stuck message. Send files over about 20 MB as a link.",
      "If it bounced, read the notice and check the address for a typing error.",
      "Send a test from webmail. If that works, re-enter your password in the mail app and compare its outgoing server with your provider's settings (usually port 587, with sign-in).",
    ],
    examples: [
      "I can't send emails",
      "messages are stuck in my outbox",
      "my emails bounce back as undeliverable",
      "outlook receives but won't send, smtp error",
      "it says the attachment is too large to send",
    ],
  },
  {
    id: "email-not-arriving",
    title: "when e-mail does not arrive",
    type: "software",
    subject: MAIL,
    symptom:
      "not (\\w+ ){0,2}(receiv|get|arriv|com|sync|updat|refresh|load|show|download|work)*|no new|missing|disconnected",
    unless: "verif*|reset|code|confirmation|flight|response|reply",
    steps: [
      "Sign in to webmail, and look in Junk, Archive and the other inbox tabs.",
      "If the mail is not there, check that the mailbox is not full, and review your rules, forwarding and blocked senders.",
      "If it is there, turn off Work Offline in the mail app, turn on sync and re-enter your password.",
      "Update the app. As a last step, save any mail kept only on the device, then remove the account and add it again.",
    ],
    examples: [
      "I'm not receiving any emails",
      "inbox hasn't updated since Tuesday",
      "email isn't syncing on my phone",
      "no new mail is coming through in outlook",
      "people say they emailed me but the messages never arrive",
      "my email stopped working",
    ],
  },
  {
    id: "email-setup",
    title: "to add an e-mail account, or when the mail app keeps asking for its password",
    type: "software",
    subject: `${MAIL}|imap`,
    symptom:
      "(setup|add|adding|configur*) (\\w+ ){0,3}(email|outlook|gmail|account)|email ~ setup|imap|pop3?|server settings|(ask|prompt)* ~ password",
    unless: "signature",
    steps: [
      "Sign in to webmail, to confirm the address and password.",
      "In the mail app, choose Add account and pick your provider, so that it fills in the settings.",
      "If asked, choose IMAP and enter your provider's servers: usually port 993 for incoming mail and 587 for outgoing, both encrypted.",
      "With two-step verification, an older app needs an app password from your provider's security page.",
      "If it keeps asking, delete the saved entry in Credential Manager or Keychain Access and sign in again.",
    ],
    examples: [
      "How do I set up my email on my new phone?",
      "add my work email account to outlook",
      "what are the IMAP server settings",
      "outlook keeps asking for my password",
      "need to configure mail on the ipad",
    ],
  },
  {
    id: "spam",
    title: "when you get spam, or good mail is marked as spam",
    type: "software",
    subject: "spam|junk|sender",
    symptom:
      "(go|goes|going|end*|land*|sent|marked|moved) ~ (spam|junk)|(much|lots?|loads|tons|flood*|full|getting|stop|reduce) ~ (spam|junk)|block*|filter*",
    steps: [
      "Mark unwanted mail as spam rather than deleting it, and block senders that persist. Do not reply or follow its links.",
      "For good mail in the spam folder, choose Not spam.",
      "Add those senders to your contacts or safe senders.",
      "Check your rules and blocked senders for entries that catch too much.",
    ],
    examples: [
      "I'm getting loads of spam",
      "important emails keep going to my junk folder",
      "how do I block a sender",
      "how can I stop all this junk mail in my inbox",
    ],
  },
  {
    id: "email-preferences",
    title: "to set a signature, an automatic reply or forwarding",
    type: "software",
    subject: `${MAIL}|out of office|auto* repl*`,
    symptom:
      "signature|out of (the )?office|auto* ?(repl|respon)*|vacation (repl|respon|message)*|forwarding|forward (all|my)",
    steps: [
      "Open your mail settings, preferably in webmail, so that replies and forwarding work while your computer is off.",
      "Under Signature, write the text and choose it for new messages and replies. A phone's mail app keeps its own.",
      "Under Automatic replies or Vacation responder, enter the dates and the message. Under Forwarding, add and confirm the address.",
      "Save, and test it from another address.",
    ],
    examples: [
      "How do I add an email signature?",
      "set up an out of office reply",
      "I want to forward my emails to another address automatically",
      "change my signature in outlook",
    ],
  },
];
