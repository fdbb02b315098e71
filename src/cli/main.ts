#!/usr/bin/env node
import { CommanderError } from "commander";
import { EXIT, report } from "./exit-codes.js";
import { buildProgram } from "./program.js";

// A reader such as `head` may leave early. The work that was asked for goes on.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

const program = buildProgram();
try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.ok : EXIT.usage;
  else report(error, program.opts().json === true);
}
// A config file may leave sockets or timers open. Exiting from these callbacks lets the output drain first.
process.stderr.write("", () => process.stdout.write("", () => process.exit()));
