import { randomBytes } from "node:crypto";
import { expect, onTestFinished, test, vi } from "vitest";
import { Project } from "../../src/cli/fixtures/project.js";

test("with SUREFOOT_KEYS, later commands open the database and list a schema's reviews under extraction", async () => {
  vi.stubEnv("SUREFOOT_KEYS", randomBytes(32).toString("base64"));
  onTestFinished(() => vi.unstubAllEnvs());
  const project = new Project({
    "bill.json": JSON.stringify({ properties: { date: { type: "string", format: "date" } } }),
    "a.txt": "Date: 03/04/2024",
  });
  await project.run("run", "extraction", "--file", "a.txt", "--schema", "bill.json");
  for (const what of ["reviews", "runs"]) {
    const { lines } = await project.json(what, "list", "--flow", "extraction");
    expect(lines).toMatchObject([{ flow: expect.stringMatching(/^extraction-/) }]);
  }
});
