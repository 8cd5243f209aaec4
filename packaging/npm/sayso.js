#!/usr/bin/env node
// Starts the program in this platform's package, and ends as it ends.
"use strict";
const { spawn } = require("node:child_process");

/** @type {NodeJS.Signals[]} */
const PASSED_ON = ["SIGINT", "SIGTERM", "SIGHUP"];

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`sayso: ${message}`);
  process.exit(2);
}

/** @returns {string} */
function program() {
  const platform = `sayso-${process.platform}-${process.arch}`;
  try {
    return require.resolve(`${platform}/sayso${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    return fail(`the package ${platform} is missing. Install again with optional dependencies, or build with cargo.`);
  }
}

const child = spawn(program(), process.argv.slice(2), { stdio: "inherit" });
// sayso has a terminal to restore and commands to end, so the launcher must outlive it.
for (const signal of PASSED_ON) {
  process.on(signal, () => child.kill(signal));
}
child.on("error", (error) => fail(error.message));
child.on("exit", (status, signal) => {
  if (signal) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
  process.exitCode = status ?? 1;
});
