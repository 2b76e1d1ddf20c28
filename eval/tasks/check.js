// usage: check.js CHECK ORIGINALS. Runs CHECK on the current folder; ORIGINALS holds the files before the change.
const { spawnSync } = require('node:child_process');
const { readFileSync } = require('node:fs');
const { resolve } = require('node:path');
const { inspect, isDeepStrictEqual } = require('node:util');
const { runInThisContext } = require('node:vm');

const SECONDS = 10;
const [check, originals] = process.argv.slice(2);

const read = (path) => readFileSync(path, 'utf8');
const load = (path) => require(resolve(path));

function must(condition, message) {
  if (!condition) throw new Error(message);
}

/** Evaluates `code` with the exports of `path` in scope. */
function evaluate(path, code) {
  const scope = load(path);
  return new Function(...Object.keys(scope), `return ${code}`)(...Object.values(scope));
}

function gives(path, code, expected) {
  const actual = evaluate(path, code);
  must(isDeepStrictEqual(actual, expected), `${code} gave ${inspect(actual)}, expected ${inspect(expected)}`);
}

function throws(path, code, type) {
  try {
    evaluate(path, code);
  } catch (error) {
    return must(error instanceof type, `${code} threw ${error}, expected a ${type.name}`);
  }
  must(false, `${code} did not throw`);
}

function gone(word, ...paths) {
  for (const path of paths) must(!new RegExp(`\\b${word}\\b`).test(read(path)), `${path} still has ${word}`);
}

function documented(path, name, ...parameters) {
  const comment = new RegExp(`/\\*\\*((?:(?!\\*/)[^])*)\\*/\\s*function ${name}\\b`).exec(read(path))?.[1];
  must(comment, `${name} has no JSDoc comment above it`);
  must(comment.match(/\w+/g)?.length >= 3, `the comment on ${name} says too little`);
  for (const parameter of parameters) {
    must(new RegExp(`@param.*\\b${parameter}\\b`).test(comment), `the comment on ${name} has no @param ${parameter}`);
  }
}

/** Every line outside the function `name` must still be there, in order. */
function keepsAllBut(path, name) {
  const others = read(resolve(originals, path)).replace(new RegExp(`^function ${name}\\([^]*?^}`, 'm'), '');
  const lines = read(path).split('\n').map((line) => line.trim());
  let position = 0;
  for (const line of others.split('\n').map((line) => line.trim()).filter(Boolean)) {
    position = lines.indexOf(line, position) + 1;
    must(position > 0, `${path} lost a line outside ${name}: ${line}`);
  }
}

/** Runs a test file, with `name` in the module `path` wrapped by the function whose source is `wrapper`. */
function runTests(tests, path, name, wrapper = '(real) => real') {
  const code = `const m = require('./${path}'); m.${name} = (${wrapper})(m.${name}); require('./${tests}');`;
  return spawnSync(process.execPath, ['-e', code], { encoding: 'utf8', timeout: SECONDS * 1000 });
}

/** The tests must pass as the code is, and fail under each of `faults`. */
function catches(tests, path, name, faults) {
  const { status, stderr } = runTests(tests, path, name);
  must(status === 0, `${tests} fails: ${/^\w*Error.*/m.exec(stderr)?.[0]}`);
  for (const [fault, wrapper] of Object.entries(faults)) {
    must(runTests(tests, path, name, wrapper).status !== 0, `${tests} does not test ${fault}`);
  }
}

let passed = false;
// The code under test must not be able to pass by exiting early.
process.on('exit', () => (process.exitCode = passed ? 0 : 1));
try {
  Object.assign(globalThis, { read, must, gives, throws, gone, documented, keepsAllBut, catches });
  runInThisContext(read(check), { timeout: SECONDS * 1000 });
  passed = true;
} catch (error) {
  console.log(`FAILED: ${String(error?.message ?? error).split('\n')[0]}`);
}
process.exit();
