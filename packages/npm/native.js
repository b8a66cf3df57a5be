"use strict";

const system = process.platform === "win32" ? "windows" : process.platform;

/** The package that holds this machine's binary. */
const nativePackage = `habits-cli-${system}-${process.arch}`;

/** @returns {string | undefined} The binary's path, if its package is installed. */
function nativeBinary() {
  try {
    return require.resolve(`${nativePackage}/${system === "windows" ? "habits.exe" : "habits"}`);
  } catch {
    return undefined;
  }
}

module.exports = { nativeBinary, nativePackage };
