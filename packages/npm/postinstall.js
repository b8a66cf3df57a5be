// Puts the native binary in the launcher's place. A team's hook runs `habits` from PATH, and
// starting Node would take ten times as long as the hook does.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { nativeBinary } = require("./native.js");

// Elsewhere a shim stands on PATH, which would hand the binary to Node.
const isLinked =
  process.platform !== "win32" && process.env.npm_config_user_agent?.startsWith("npm/");
const binary = nativeBinary();
if (isLinked && binary) {
  const launcher = path.join(__dirname, "bin", "habits");
  fs.copyFileSync(binary, `${launcher}.new`);
  fs.renameSync(`${launcher}.new`, launcher);
}
