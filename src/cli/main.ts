#!/usr/bin/env node
import { Console } from "node:console";
import { CommanderError } from "commander";
import { EXIT, report } from "./exit-codes.js";
import { buildProgram } from "./program.js";
import { usageError } from "./usage.js";

// A reader such as `head` may leave early. The work that was asked for goes on.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });
}
// Standard output carries results only, so that a node's console.log cannot break a script that reads them.
globalThis.console = new Console(process.stderr);

const program = buildProgram();
try {
  await program.parseAsync();
} catch (error) {
  const json = program.opts().json === true;
  if (!(error instanceof CommanderError)) report(error, json);
  else if (error.exitCode === 0) process.exitCode = EXIT.ok;
  else report(usageError(error), json);
}
// A config file may leave sockets or timers open. Exiting from these callbacks lets the output drain first.
process.stderr.write("", () => process.stdout.write("", () => process.exit()));
