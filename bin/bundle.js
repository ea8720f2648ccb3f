// Loads the command line's bundle with the bytecode that the build saved. V8 ignores bytecode from another version of itself.
const { existsSync, readFileSync } = require("node:fs");
const { join } = require("node:path");
const { Script } = require("node:vm");

const FOLDER = join(__dirname, "../dist/generator/bundle");

/** Most runs use few of these, and each takes milliseconds to load. */
const ON_FIRST_USE = /^node:(child_process|crypto|fs\/promises|timers\/promises|v8|worker_threads)$/;

function requireLazily(name) {
  return ON_FIRST_USE.test(name) ? new Proxy({}, { get: (_, key) => require(name)[key] }) : require(name);
}

exports.loadBundle = function loadBundle(command) {
  const filename = join(FOLDER, "main.cjs");
  const bytecodeFile = join(FOLDER, command === "validate" || command === "plan" ? "validate.v8" : "generate.v8");
  const cachedData = existsSync(bytecodeFile) ? readFileSync(bytecodeFile) : undefined;
  const script = new Script(readFileSync(filename, "latin1"), { filename, cachedData });
  const module = {};
  // A script that comes from bytecode cannot use `import()` itself.
  script.runInThisContext()(module, requireLazily, (specifier) => import(specifier), filename);
  return { ...module.exports, script, bytecodeFile };
};
