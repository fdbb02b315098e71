import { expect, it } from "vitest";
import { PAYMENTS, Project } from "./fixtures/project.js";

it("loads TypeScript from a folder with no packages, and keeps the database beside it", async () => {
  const project = new Project({ "elsewhere/flows.ts": PAYMENTS });
  const { lines } = await project.json("run", "pay", "hello", "--config", "elsewhere/flows.ts");
  expect(lines).toMatchObject([{ exit: "SUCCESS" }]);
  expect([project.has("elsewhere/surefoot.db"), project.has("surefoot.db")]).toEqual([true, false]);
});

it.each([
  ["export default {", "could not be loaded"],
  ["export default { flows: 3 };", "has no list of flows"],
  ["export default { flows: [() => {}] };", "lists flows[0], which is a function"],
  ["export default { database: 5 };", "gives no path as its database"],
])("names the file and the fault in: %s", async (source, fault) => {
  const result = await new Project({ "surefoot.config.ts": source }).run("graph", "pay");
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining(`surefoot.config.ts ${fault}`) });
});
