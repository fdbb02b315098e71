// Builds the inbox into dist/ui, unless its sources and the lockfile are as they were at the last build.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL(".", import.meta.url));
const outDir = join(root, "../dist/ui");
const stamp = join(outDir, ".sources");

const hash = createHash("sha256");
for (const name of [...readdirSync(root, { recursive: true }).sort(), "../package-lock.json"]) {
  const path = join(root, name);
  if (statSync(path, { throwIfNoEntry: false })?.isFile()) hash.update(name).update(readFileSync(path));
}
const sources = hash.digest("hex");

if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== sources) {
  // A test runner sets this to "test", which would ship React's development build.
  process.env.NODE_ENV = "production";
  const [{ build }, { default: react }] = await Promise.all([import("vite"), import("@vitejs/plugin-react")]);
  await build({
    root,
    base: "./",
    configFile: false,
    logLevel: "warn",
    plugins: [react()],
    // The content policy allows no data: URLs.
    build: { outDir, emptyOutDir: true, assetsInlineLimit: 0, license: { fileName: "licences.md" } },
  });
  writeFileSync(stamp, sources);
}
