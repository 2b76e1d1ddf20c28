// Evaluates a task's expressions in the current folder: check.js TASK.json
const { createRequire } = require('node:module');

const { prelude, check } = require(process.argv[2]);

function valueOf(expression) {
  try {
    return JSON.stringify(
      new Function('require', `${prelude}\nreturn ${expression};`)(createRequire(`${process.cwd()}/`)),
    );
  } catch (error) {
    return `raises ${error.name}`;
  }
}

for (const [expression, wanted] of Object.entries(check)) {
  const got = valueOf(expression);
  if (got === wanted) continue;
  console.error(`FAILED: ${expression}\n  expected: ${wanted}\n  got: ${got}`);
  process.exit(1);
}
