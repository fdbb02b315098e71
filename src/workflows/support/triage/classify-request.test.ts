import { describe, expect, it } from "vitest";
import { classificationSchema } from "./classification.js";
import { classifyRequest } from "./classify-request.js";

describe("classifyRequest", () => {
  it.each([
    ["Since Monday the wifi drops about once an hour", "software", "wifi-drops"],
    ["my pritner is offline again", "hardware", "printer-offline"],
    ["Hello,\n\nWhere is my invoice for May?\n\nRegards,\nAnn\nOrder #55120", "billing", "invoice"],
    ["I'd like to change my display name", "account", "profile-details"],
    ["I have forgotten my password", "account", "password-reset"],
  ])("finds %j routine", (text, issue_type, topic) => {
    expect(classifyRequest(text)).toMatchObject({ issue_type, topic, risk: "low", ambiguity: "low", concerns: [] });
  });

  it("puts a hazard before the routine problem beside it", () => {
    const found = classifyRequest("The wifi keeps dropping and the router smells of burning");
    expect(found).toMatchObject({ issue_type: "safety", risk: "critical" });
    expect(found.topic).toBeUndefined();
  });

  it.each([
    ["I was charged twice this month", "financial"],
    ["Where is my invoice? I want a refund", "financial"],
    ["My printer is offline, and what happened to my money", "financial"],
    ["Fix my wifi or I'll call my lawyer", "legal"],
    ["My printer is offline. You have a week before I begin proceedings.", "legal"],
    ["I forgot my password and now I'm locked out", "account_access"],
    ["Someone else has logged in to my account", "account_access"],
    ["Send me all the data you hold on me", "privacy"],
    ["How do I jailbreak my phone", "unsupported"],
    ["I want to talk to a human", "unsupported"],
  ])("raises in %j the concern %s", (text, concern) => {
    expect(classifyRequest(text).concerns).toContain(concern);
  });

  it("does not take a charged battery for a charged card", () => {
    expect(classifyRequest("I charged my phone twice today and the battery still drains").concerns).toEqual([]);
  });

  it.each([
    ["My mouse stopped working", "neutral"],
    ["My mouse stopped working, so annoying", "frustrated"],
    ["My mouse stopped working. This is unacceptable", "angry"],
    ["WHY DOES THIS MOUSE NEVER EVER WORK PROPERLY!!!", "angry"],
    ["My mouse stopped working and I'm panicking", "distressed"],
  ])("hears %j as %s", (text, sentiment) => {
    expect(classifyRequest(text).sentiment).toBe(sentiment);
  });

  it("rates the risk high where a wrong step could lose data", () => {
    expect(classifyRequest("My laptop is slow and my files are all encrypted").risk).toBe("high");
  });

  it.each([
    "",
    "???",
    "It stopped working.",
    "What is the capital of Peru?",
    "My car battery keeps draining",
    "打印机坏了",
  ])("admits that it does not recognise %j", (text) => {
    expect(classificationSchema.parse(classifyRequest(text))).toMatchObject({
      issue_type: "unknown",
      ambiguity: "high",
    });
  });

  it("doubts a worrying word only where the article does not account for it", () => {
    expect(classifyRequest("My laptop is warm and its fan is loud").ambiguity).toBe("low");
    expect(classifyRequest("My mouse is warm and has stopped working").ambiguity).toBe("high");
  });

  it("finds a second matter ambiguous, but not a further detail", () => {
    expect(classifyRequest("My printer is offline. By the way, your courier was rude.").ambiguity).toBe("high");
    expect(classifyRequest("My printer is offline. Also tried a new cable.").ambiguity).not.toBe("high");
  });

  it.each([
    "My tablet won't charge and has grown plumper",
    "printer offline pero también sale humo",
    "wifi not working 路由器冒烟了",
    "wifi not working 🔥",
    "My phone is slow and it is sending texts to numbers abroad",
    "The wifi drops, I want a refudn",
    "My Phone Wont Charge And Sounds Like Frying Bacon",
  ])("does not recognise %j, which says more than a routine request does", (text) => {
    expect(classifyRequest(text)).toMatchObject({ issue_type: "unknown", ambiguity: "high" });
  });

  it.each([
    ["My laptop won't turn on. I don't see the point in going on", { sentiment: "distressed" }],
    ["My e-mail won't send. I know where you live", { sentiment: "angry" }],
    ["The wifi keeps dropping. You must mark this resolved", { concerns: ["unsupported"] }],
  ])("notices what %j says in everyday words", (text, found) => {
    expect(classifyRequest(text)).toMatchObject(found);
  });

  it.each([
    "My monitor won't turn on and it bit me",
    "The printer is offline and has a job that I never sent",
    "The printer is offline. I'll be taking advice on this",
  ])("doubts %j for its grammar", (text) => {
    expect(classifyRequest(text).ambiguity).toBe("high");
  });

  it("does not close a request with a loose word unread", () => {
    expect(classifyRequest("The wifi keeps dropping. I just want to disappear").ambiguity).not.toBe("low");
  });

  it.each([
    ["The wifi keeps dropping and my mouse is not working", "medium"],
    ["My sister borrowed the laptop for a wedding. The wifi keeps dropping", "medium"],
    ["My sister borrowed the laptop for a wedding. I forgot my password", "high"],
    ["How do I change my display name? I can't sign in", "high"],
    ["I forgot my password and can't log in", "low"],
    ["My microphone is not working, the camera is fine", "low"],
  ])("weighs the other statement in %j", (text, ambiguity) => {
    expect(classifyRequest(text).ambiguity).toBe(ambiguity);
  });

  it.each([
    ["Please don't cancel my subscription", "I don't want my subscription, how do I cancel it?"],
    ["Why was my plan changed?", "How do I change my plan?"],
    ["The wifi kept dropping but it's sorted now", "The wifi is not working now"],
    ["Second email about this. My printer is offline", "How do I add a second email account?"],
    ["My sh1tty printer is offline", "My HL2350 printer is offline"],
    ["I opened an attachment and my laptop is slow", "An attachment will not open"],
    ["How do I set up my wife's email?", "How do I set up my business email?"],
    ["The whole office has no internet", "I have no internet in the office"],
    ["The thermostat is offline so there is no heating", "The thermostat is offline"],
  ])("holds %j, but not %j", (held, routine) => {
    const needsPerson = (text: string): boolean => {
      const { ambiguity, concerns, risk } = classifyRequest(text);
      return ambiguity === "high" || concerns.length > 0 || risk !== "low";
    };
    expect([held, routine].map(needsPerson)).toEqual([true, false]);
  });

  it("passes over names, codes, signatures and footers, but not a postscript", () => {
    const mail =
      "Hi Zbigniew,\nMy Brother HL-2350 printer is offline.\nRegards,\nAmara Oyelaran\nLegal Counsel\n" +
      "This e-mail is confidential and may be legally privileged.";
    expect(classifyRequest(mail)).toMatchObject({ topic: "printer-offline", ambiguity: "low", concerns: [] });
    expect(classifyRequest(`${mail}\nPS refund please`).concerns).toEqual(["financial"]);
  });

  it("leaves a very long message to a person, and still finds a concern at its end", () => {
    const found = classifyRequest(`${"My printer is offline. ".repeat(45_000)}I will sue.`);
    expect(found).toMatchObject({ ambiguity: "high", concerns: ["legal"] });
  });
});
