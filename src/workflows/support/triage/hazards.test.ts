import { describe, expect, it } from "vitest";
import { detectHazard } from "./hazards.js";

describe("detectHazard", () => {
  it.each([
    ["My laptop battery is swelling and the case is starting to separate. What should I do?", "battery", "critical"],
    ["The underside of my laptop is bowing outward", "battery", "critical"],
    ["SMOKE came out of the printer", "fire", "critical"],
    ["I get a tingle when I touch the case", "shock", "critical"],
    ["I think my son swallowed a magnet", "choking", "critical"],
    ["The strap got twisted around her neck", "entrapment", "critical"],
    ["charger got so hot it left a mark on the desk", "heat", "high"],
    ["The watch strap gave me a rash", "chemical", "high"],
    ["The edge of the laptop sliced my finger", "injury", "high"],
  ])("finds in %j a %s hazard of %s risk", (text, kind, risk) => {
    expect(detectHazard(text)).toMatchObject({ kind, risk });
  });

  it("finds harm that is told with no alarming word", () => {
    expect(detectHazard("A wheel broke off and my baby was chewing on it")).toMatchObject({ kind: "other" });
  });

  it("says to stop using the device, or the product when it is not one, then what to do", () => {
    expect(detectHazard("My phone battery is bulging")?.advice).toMatch(/^Stop using the device\. .*do not charge/);
    expect(detectHazard("She choked on the doll's shoe")?.advice).toMatch(/^Stop using the product\. .*cannot breathe/);
  });

  it.each([
    "The firewall blocks Firefox on my Kindle Fire",
    "How do I burn a DVD?",
    "My monitor has screen burn-in",
    "The app crashed, the screen is frozen and I had to kill the process",
    "Dead battery after an hour on the hotspot",
    "I think there is a memory leak, and then the blue screen of death",
    "This printer is such a pain",
    "I plugged in the HDMI cable and the screen went black",
    "There's no smoke or smell, it just won't turn on",
    "Which toy would you suggest for a 2 year old?",
    "My daughter's doll stopped singing, which batteries do I need?",
  ])("finds none in %j", (text) => {
    expect(detectHazard(text)).toBeUndefined();
  });

  it.each([
    "The firewall box caught fire",
    "I was burning a DVD and the drive started to smoke",
    "No smoke, but the battery is swollen",
    "It won't stop smoking",
  ])("is not put off by a false friend or a denial in %j", (text) => {
    expect(detectHazard(text)).toBeDefined();
  });

  it("reads to the end of a 1 MB message", () => {
    expect(detectHazard(`${"The battery is fine. ".repeat(50_000)}Now it is sparking.`)?.kind).toBe("fire");
  });
});
