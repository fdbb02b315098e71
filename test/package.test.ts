import { execFileSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";

const root = resolve(import.meta.dirname, "..");
const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const scratch = mkdtempSync(join(tmpdir(), "surefoot-package-"));
const project = join(scratch, "project");
const tarball = join(scratch, `${manifest.name}-${manifest.version}.tgz`);

const run = (cwd, program, ...words) => execFileSync(program, words, { cwd, encoding: "utf8", stdio: "pipe" });
const tool = (name) => join(root, "node_modules/.bin", name);
const surefoot = (...words) => run(project, join(project, "node_modules/.bin/surefoot"), ...words);

beforeAll(() => {
  // A copy without dist/, so that packing has to build and cannot pick up stale files.
  const clone = join(scratch, "clone");
  const files = run(root, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
  for (const file of files) if (file && existsSync(join(root, file))) cpSync(join(root, file), join(clone, file));
  symlinkSync(join(root, "node_modules"), join(clone, "node_modules"));
  run(clone, "npm", "pack", "--pack-destination", scratch);

  mkdirSync(project);
  writeFileSync(join(project, "package.json"), JSON.stringify({ private: true, type: "module" }));
  const companions = [`zod@${manifest.dependencies.zod}`, `@types/node@${manifest.devDependencies["@types/node"]}`];
  run(project, "npm", "install", "--prefer-offline", "--no-audit", "--no-fund", tarball, ...companions);
}, 240_000);

afterAll(() => rmSync(scratch, { recursive: true, force: true }));

test("the tarball holds the manual, and no sources, tests or databases", () => {
  const files = readdirSync(join(project, "node_modules/surefoot"), { recursive: true, encoding: "utf8" });
  expect(files).toEqual(expect.arrayContaining(["README.md", "LICENSE", "CHANGELOG.md", "docs/reference.md"]));
  const ours = files.filter((file) => !file.startsWith("node_modules"));
  expect(ours.filter((file) => /^src|\.test\.|fixtures|tsbuildinfo|\.db$/.test(file))).toEqual([]);
});

test("publint finds nothing wrong", () => {
  expect(run(scratch, tool("publint"), "run", tarball, "--strict")).toContain("All good");
});

test("the installed command runs a request, and a second process decides it", () => {
  expect(surefoot("--version").trim()).toBe(manifest.version);
  const waiting = JSON.parse(surefoot("run", "support", "My laptop battery is swelling.", "--json"));
  expect(waiting.status).toBe("waiting");
  const decided = JSON.parse(surefoot("reviews", "decide", waiting.reviewId, "escalate", "--by", "lead", "--json"));
  expect(decided).toMatchObject({ id: waiting.id, exit: "ESCALATE", output: { status: "escalated" } });
});

test("a program compiles against the installed types, and pays only on its first run", () => {
  cpSync(join(root, "examples/refund.ts"), join(project, "refund.ts"));
  run(project, tool("tsc"), "--strict", "--module", "nodenext", "--target", "es2023", "--types", "node", "refund.ts");
  expect(run(project, process.execPath, "refund.js").match(/Paying \d+/g)).toEqual(["Paying 35", "Paying 80"]);
  const again = run(project, process.execPath, "refund.js");
  expect(again).toContain("SUCCESS { refunded: 80 }");
  expect(again).not.toContain("Paying");
});

test.each(Object.keys(manifest.exports).filter((path) => !path.endsWith(".json")))("the export %s loads", (path) => {
  const program = `console.log(Object.keys(await import("${join("surefoot", path)}")).length)`;
  expect(Number(run(project, process.execPath, "--input-type=module", "--eval", program))).toBeGreaterThan(0);
});
