import { expect, test } from "vitest";
import { modelFromEnv } from "./index.js";
import { loadSdk } from "./packages.js";

test("the tests run on the version of the SDK that they are meant for", async () => {
  const isSeven = process.env.SUREFOOT_TEST_SDK === "7";
  const model = await modelFromEnv({ SUREFOOT_MODEL: "m", SUREFOOT_MODEL_URL: "http://127.0.0.1/v1" });
  expect([model.specificationVersion, "isStepCount" in (await loadSdk())]).toEqual([isSeven ? "v4" : "v3", isSeven]);
});
