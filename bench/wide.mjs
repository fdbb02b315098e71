// Times the command line on small and large inputs, with its peak memory. Usage: node bench/wide.mjs [name…]
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { longMessage, longNote, longPdf, messages, note, root } from "./inputs.mjs";

const folder = mkdtempSync(join(import.meta.dirname, "scratch-"));

function file(name, text) {
  writeFileSync(join(folder, name), text);
  return name;
}

function rows(count) {
  const lines = Array.from({ length: count }, (_, index) => `${index},"${messages[index % messages.length]}"`);
  return file(`${count}.csv`, ["id,message", ...lines].join("\n"));
}

const megabyte = () => file("large.json", JSON.stringify({ input: longMessage() }));
const CASES = {
  help: () => ["--help"],
  "support, one request": () => ["run", "support", messages[0]],
  "support, one that waits": () => ["run", "support", messages[4]],
  "support, a 1 MB message": () => ["run", "support", "--file", megabyte()],
  "routing, one request": () => ["run", "routing", messages[0]],
  "routing, a 1 MB message": () => ["run", "routing", "--file", megabyte()],
  "routing, 10,000 rows": () => ["run", "routing", "--file", rows(10_000)],
  "extraction, one note": () => ["run", "extraction", "--file", file("note.txt", note)],
  "extraction, a 1 MB note": () => ["run", "extraction", "--file", file("long.txt", longNote())],
  "extraction, a 300-page PDF": () => ["run", "extraction", "--file", file("long.pdf", longPdf(300))],
  "extraction, a scan": () => ["run", "extraction", "--file", join(root, "examples/documents/clinical/scan.png")],
  "redact, 10 MB": () => ["redact", file("log.txt", `${messages.join("\n")}\n`.repeat(25_000))],
  "support, 10,000 rows": () => ["run", "support", "--file", rows(10_000)],
  "support, 100,000 rows": () => ["run", "support", "--file", rows(100_000), "--key", "large"],
  "reviews list, after those": () => ["reviews", "list"],
  "runs list, after those": () => ["runs", "list", "--status", "waiting"],
  "report, after those": () => ["report"],
  "check, after those": () => ["check"],
};

const USAGE = `import { writeFileSync } from "node:fs";
  process.on("exit", () => writeFileSync("usage.json", JSON.stringify(process.resourceUsage())));`;
const wanted = process.argv.slice(2);
console.log(`${"".padEnd(30)} seconds      CPU  peak MB`);
for (const [name, words] of Object.entries(CASES)) {
  if (wanted.length > 0 && !wanted.some((part) => name.includes(part))) continue;
  const command = [
    "--import",
    `data:text/javascript,${encodeURIComponent(USAGE)}`,
    join(root, "dist/cli/main.js"),
    ...words(),
  ];
  const began = performance.now();
  const { status, stderr } = spawnSync(process.execPath, command, { cwd: folder, stdio: ["ignore", "ignore", "pipe"] });
  const seconds = (performance.now() - began) / 1000;
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(readFileSync(join(folder, "usage.json"), "utf8"));
  const figures = [seconds.toFixed(2), ((userCPUTime + systemCPUTime) / 1e6).toFixed(2), (maxRSS / 1024).toFixed(0)];
  console.log(
    name.padEnd(30) + figures.map((figure) => figure.padStart(8)).join(" "),
    status === 0 ? "" : `failed: ${stderr}`,
  );
}
rmSync(folder, { recursive: true });
