import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { promisify } from "node:util";

export const root = resolve(import.meta.dirname, "../..");
export const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
export const subpaths = Object.keys(manifest.exports)
  .filter((path) => !path.endsWith(".json"))
  .map((path) => manifest.name + path.slice(1));

export const tool = (name) => join(root, "node_modules/.bin", name);

/** Where `install-nodes` has put that version. Without SUREFOOT_TEST_NODES, there is only the one that runs the tests. */
export const nodes = process.env.SUREFOOT_TEST_NODES
  ? ["20", "24"].map((major) => ({ major, bin: join(process.env.SUREFOOT_TEST_NODES, major, "bin") }))
  : [{ major: process.versions.node.split(".")[0], bin: dirname(process.execPath) }];

/** A folder in which programs run with the given Node first on the path, and none of Surefoot's settings. */
export function shellIn(cwd, node = nodes[0]) {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(SUREFOOT_|NODE_(ENV|PATH)$)/.test(name));
  const options = { cwd, env: { ...Object.fromEntries(inherited), PATH: node.bin + delimiter + process.env.PATH } };
  const run = (program, ...words) =>
    promisify(execFile)(program, words, options).then(
      ({ stdout }) => stdout,
      (error) => Promise.reject(new Error(`${error.message}\n${error.stdout}`)),
    );
  return { cwd, options, run };
}

/** Commits the working tree to a new repository. It has no dist/, so an install has to build. */
export async function repositoryAt(folder) {
  const files = await shellIn(root).run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard");
  for (const file of files.split("\0"))
    if (file && existsSync(join(root, file))) cpSync(join(root, file), join(folder, file));
  const shell = shellIn(folder);
  await shell.run("git", "init", "--quiet");
  await shell.run("git", "add", ".");
  await shell.run("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--quiet", "-m", "All");
  return shell;
}

/** A new project with Surefoot, and none of its optional peers. */
export async function install(source, folder, node) {
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, type: "module" }));
  const shell = shellIn(folder, node);
  const companions = [`zod@${manifest.dependencies.zod}`, `@types/node@${manifest.devDependencies["@types/node"]}`];
  await shell.run("npm", "install", "--prefer-offline", "--no-audit", "--no-fund", source, ...companions);
  return shell;
}
