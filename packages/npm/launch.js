// Runs the native binary, for a command typed at a shell. `habits install` never registers this.
"use strict";

const { spawn } = require("node:child_process");
const { nativeBinary, nativePackage } = require("./native.js");

/**
 * Not with status 2, which from a hook would block the agent's call.
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`error: ${message}`);
  process.exit(1);
}

const binary =
  nativeBinary() ??
  fail(
    `${nativePackage}, which holds the binary, is not installed. Either optional dependencies ` +
      "were left out, or there is no build for this system.",
  );
const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
/** @type {NodeJS.Signals[]} */
const signals = ["SIGINT", "SIGTERM", "SIGHUP"];
for (const signal of signals) {
  process.on(signal, () => child.kill(signal));
}
child.on("error", (error) => fail(`cannot run ${binary}: ${error.message}`));
child.on("exit", (status, signal) => {
  process.exitCode = status ?? 1;
  if (signal) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
});
