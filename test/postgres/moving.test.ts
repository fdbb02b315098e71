import { randomBytes } from "node:crypto";
import { expect, it } from "vitest";
import { newFile, open, reviewed } from "../../src/engine/fixtures/engines.js";
import { copyDatabase } from "../../src/index.js";
import { POSTGRES } from "../harness/databases.js";

it("copies a file that this process has just closed, with its encrypted and erased runs", async () => {
  const [file, database] = [newFile(), await POSTGRES.fresh()];
  const encryptionKeys = [randomBytes(32).toString("base64")];
  const before = await open(reviewed(), { database: file, encryptionKeys });
  const [kept, erased] = [await before.run("reviewed", {}), await before.run("reviewed", {}, { key: "gone" })];
  await before.erase(erased.id, { by: "ana" });
  await before.close();
  expect(await copyDatabase(file, database)).toMatchObject({ runs: 2, reviews: 1 });
  const after = await open(reviewed(), { database, encryptionKeys });
  await after.reviews.decide(kept.reviewId, { decision: "approve", by: "ana" });
  expect((await after.wait(kept.id)).exit).toBe("SUCCESS");
  await expect(after.run("reviewed", {}, { key: "gone" })).rejects.toMatchObject({ code: "erased" });
});

it("leaves the file free after a copy that failed", async () => {
  const [file, database] = [newFile(), await POSTGRES.fresh()];
  const before = await open(reviewed(), { database: file });
  const { id } = await before.run("reviewed", {});
  await before.close();
  await expect(copyDatabase(file, database.replace("/postgres?", "/missing?"))).rejects.toThrow("does not exist");
  const again = await open(reviewed(), { database: file });
  expect((await again.get(id)).status).toBe("waiting");
  await again.close();
  expect(await copyDatabase(file, database)).toMatchObject({ runs: 1 });
});
