import { describe, expect, it } from "vitest";
import { classificationSchema } from "../triage/classification.js";
import { troubleshoot } from "./troubleshoot.js";

/** What a user's own classifier returns: no topic. */
const ROUTINE = classificationSchema.parse({ issue_type: "hardware", sentiment: "neutral", risk: "low" });

describe("troubleshoot", () => {
  it("finds the article itself when there is no topic, and numbers its steps", () => {
    const result = troubleshoot("There's a paper jam in my printer", ROUTINE);
    expect(result).toMatchObject({ outcome: "solved", article: "paper-jam" });
    expect(result.answer).toMatch(/\n1\. Turn the printer off.*\n2\. /);
  });

  it("follows a topic that names an article, and ignores one that does not", () => {
    expect(troubleshoot("It will not connect", { ...ROUTINE, topic: "vpn" }).article).toBe("vpn");
    expect(troubleshoot("My webcam is not working", { ...ROUTINE, topic: "video" }).article).toBe("camera");
  });

  it("answers what is broken, not what is said to work", () => {
    expect(troubleshoot("My keyboard is not responding, the mouse works fine", ROUTINE).article).toBe("keyboard");
  });

  it.each([
    "Where is my order? It has not arrived",
    "My laptop screen is cracked",
    "My wifi keeps dropping and I have followed all the steps",
    "Rebooted the router, the wifi still drops",
    "My printer is offline. I rebooted it and swapped the cable",
    "My mouse is not working, please open a ticket",
  ])("asks for a follow-up on %j", (text) => {
    expect(troubleshoot(text, ROUTINE).outcome).toBe("follow_up");
  });

  it("still offers the steps after a single restart", () => {
    expect(troubleshoot("My wifi keeps dropping. I tried restarting.", ROUTINE).outcome).toBe("solved");
  });

  it("fails rather than guess", () => {
    expect(troubleshoot("How do I tune a piano?", ROUTINE)).toEqual({ outcome: "failed", answer: expect.any(String) });
  });

  it("offers no steps for a hazard that the classification missed", () => {
    const result = troubleshoot("It won't charge and the cable is melting", { ...ROUTINE, topic: "not-charging" });
    expect(result.outcome).toBe("failed");
  });
});
