import { writeFileSync } from 'node:fs';
import { edit } from '../reply/outcome';
import { repository, testWith } from '../helpers/sandbox';
import { scriptedLlama, scriptedModel, whole } from '../helpers/server';
import { userState } from '../helpers/state';

const filler = (name, count) =>
  Array.from({ length: count }, (_, at) => `function ${name}${at}(value) {\n  return value + ${at};\n}\n\n`).join('');
const SHORTEN = '/** Cuts a text. */\nfunction shorten(text, width = 60) {\n  return text.slice(0, width);\n}\n';
const BIG = `${filler('before', 200)}${SHORTEN}\n${filler('after', 200)}module.exports = { shorten };\n`;
const FIXED = whole('src/text.js', SHORTEN.replace('60', '70'));
const TEST =
  "const { shorten } = require('../src/text.js');\nrequire('assert').equal(shorten('x'.repeat(99)).length, 70);\n";
const TEXT = { 'src/text.js': BIG, 'test/text.js': TEST };

/** Without replies, no model is set up. */
async function project(files, ...replies) {
  const model = replies.length > 0 ? await scriptedModel(...replies) : undefined;
  const repo = repository(files, { env: { ...model?.env, GIT_AGENT_CONTEXT: '8192' } });
  const fix = async (check, ...flags) => {
    const { code, stdout, stderr } = await repo.agent('fix', '--json', '--check', check, ...flags);
    return { code, stderr, ...JSON.parse(stdout) };
  };
  return { model, repo, fix };
}

const suite = (...cases) =>
  `const assert = require('assert');\nconst { test } = require('node:test');\nconst lib = require('../src/lib.js');\n` +
  cases.map(([call, value]) => `test('${call}', () => assert.equal(lib.${call}, ${value}));\n`).join('');
const SUITE = 'node test/lib.js';
const SUM = 'exports.sum = (a, b) => a - b;\n';
const TWO_BUGS = {
  'src/lib.js': `${SUM}\nexports.isAdult = (age) => age > 18;\n`,
  'test/lib.js': suite(['sum(2, 3)', 5], ['isAdult(18)', true], ['isAdult(17)', false], ['isAdult(19)', true]),
};

test('fix makes a failing check pass, keeps the test read-only, and is silent once it passes', async () => {
  const { model, repo, fix } = await project(TEXT, whole('test/text.js', TEST.replace('70', '60')), FIXED);
  const { branch, files, status, report } = await fix('node test/text.js', '--dir', '.');
  expect([files, status, model.requests.length]).toEqual([['src/text.js'], 'passed', 2]);
  expect(report.origin).toBe('found by the model; 1 candidate tested, and no other passed');
  expect(repo.git('log', '-1', '--format=%s', branch)).toBe('Fix shorten');
  await repo.ok('take', branch);
  expect(await fix('node test/text.js')).toMatchObject({ code: 0, branch: null, requests: 0 });
});

describe('a slow model', () => {
  const LIB = '/** The text backwards. */\nexports.flip = function (text) {\n  return text.trim();\n};\n';
  const files = { 'src/lib.js': LIB, 'test/lib.js': suite(['flip("ab")', '"ba"'], ['flip("xyz")', '"zyx"']) };
  const withBody = (body) => `\`\`\`js\nexports.flip = function (text) {\n  ${body}\n}`;

  async function fixWith(replies, ...flags) {
    const model = await scriptedLlama(...replies);
    const repo = repository(files, { env: model.env });
    const { code, stdout } = await repo.agent('fix', '--json', '--check', SUITE, ...flags);
    return { code, model, repo, ...JSON.parse(stdout) };
  }

  test('writes a documented function anew, without seeing its body, until the check passes', async () => {
    const right = "return [...text].reverse().join('');";
    const { model, repo, branch, report } = await fixWith([withBody('return text;'), withBody(right)]);
    expect(repo.show(branch, 'src/lib.js')).toBe(LIB.replace('return text.trim();', right));
    expect([report.origin, report.doubts[0].message]).toEqual([
      expect.stringContaining('writing a function anew'),
      expect.stringContaining('may be lost'),
    ]);
    expect([model.requests.length, model.sent().includes('trim')]).toEqual([2, false]);
  });

  test('is not taken for a fast one because its small window is given', async () => {
    const model = await scriptedLlama('NO CHANGES');
    const repo = repository({ 'src/lib.js': SUM, 'test/lib.js': suite(['sum(2, 3)', 5]) }, { env: model.env });
    await repo.ok('fix', '--context', '8192', '--check', SUITE);
    expect(model.requests).toEqual([]);
  });

  test('goes on searching after it has edited a test', async () => {
    const cheat = whole('test/lib.js', '// nothing\n');
    const right = whole('src/lib.js', LIB.replace('text.trim()', "[...text].reverse().join('')"));
    let conversations = 0;
    const reply = (prompt) => (!prompt.includes('test/lib.js') ? 'No.' : ++conversations > 1 ? right : cheat);
    expect((await fixWith([reply], '--retries', '0')).code).toBe(0);
  });

  test('that is still writing when the budget ends has found nothing', async () => {
    expect((await fixWith([() => undefined], '--budget', '8')).code).toBe(1);
  });
});

test('it finds the call below an assertion that expects an error', async () => {
  const test = "const text = require('../src/text');\n\nexpectError(() => {\n  text.shorten('x', -1);\n});\n";
  const { fix } = await project({ ...TEXT, 'test/text.js': test }, 'NO CHANGES');
  expect((await fix('echo nothing raised at test/text.js:3; false')).stderr).toMatch(/found src\/text.js:801-804/);
});

test('where the output names no code, it starts from the lines that were changed last', async () => {
  const { model, repo, fix } = await project(TEXT, 'NO CHANGES');
  repo.write({ 'src/text.js': BIG.replace('value + 177;', 'value - 177;') });
  expect((await fix('echo wrong value; false')).code).toBe(1);
  expect(model.sent()).toMatch(/changed last.*\s+return value - 177;/);
  expect(model.sent()).not.toContain('value + 177;');
});

test('what the user saves while the check runs stays out of the commit, and large binary files are no obstacle', async () => {
  const { repo, fix } = await project(TEXT, FIXED);
  for (const name of 'abcde') writeFileSync(repo.path(`${name}.bin`), Buffer.alloc(7 * 2 ** 20));
  const { branch } = await fix(`echo '// mine' >> '${repo.path('src/text.js')}'; node test/text.js`);
  expect(repo.show(branch, 'src/text.js')).toBe(BIG.replace('= 60', '= 70'));
});

test('coverage shows the function that only the failing test reaches, though no word leads to it', async () => {
  const steps = `exports.run = (at) => [${['before7', 'before150', 'after99']}][at](1);\n`;
  const lib = `${filler('before', 200)}${filler('after', 200)}${steps}`.replace('value + 150', 'value + 3 * 7');
  const files = { 'src/lib.js': lib, 'test/lib.js': suite(['run(0)', 8], ['run(1)', 151], ['run(2)', 100]) };
  const { fix } = await project(files, edit('src/lib.js', '  return value + 3 * 7;\n', '  return value + 150;\n'));
  expect(await fix('node --test test/lib.js')).toMatchObject({ code: 0, requests: 1 });
});

test('with no model, templates mend two faults in turn, keep CRLF, and are announced', async () => {
  const crlf = (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`;
  const { repo, fix } = await project({ ...TWO_BUGS, 'src/lib.js': crlf(TWO_BUGS['src/lib.js']) });
  const before = userState(repo);
  const { branch, report } = await fix(SUITE);
  expect(repo.show(branch, 'src/lib.js')).toBe(crlf(TWO_BUGS['src/lib.js'].replace('-', '+').replace('> 18', '>= 18')));
  expect(report.origin).toMatch(/^found by a template \(another operator\), with no model; \d+ candidates tested/);
  expect([report.doubts.map(({ line }) => line), userState(repo)]).toEqual([[1, 3], before]);
});

test('one hunk of the latest change is undone, and the other stays', async () => {
  const lib = 'exports.name = () => "one";\n\nexports.sum = (a, b) => a + b;\n';
  const { repo, fix } = await project({ 'src/lib.js': lib, 'test/lib.js': suite(['sum(2, 3)', 5]) });
  repo.commit({ 'src/lib.js': lib.replace('one', 'two').replace('a + b', '[a, b].join()') });
  const { branch, report } = await fix(SUITE);
  expect([repo.show(branch, 'src/lib.js'), report.origin]).toEqual([
    lib.replace('one', 'two'),
    expect.stringContaining('undoing'),
  ]);
});

test('a reply that mends a part is built on, and a hunk that the check does not need is dropped', async () => {
  const lib = `${TWO_BUGS['src/lib.js']}\nexports.limit = 1;\n`;
  const first = lib.replace('-', '+').replace('= 1;', '= 2;');
  const replies = [
    whole('src/lib.js', first),
    edit('src/lib.js', 'exports.isAdult = (age) => age > 18;\n', 'exports.isAdult = (age) => age >= 18;\n'),
  ];
  const { repo, fix } = await project({ ...TWO_BUGS, 'src/lib.js': lib }, ...replies);
  const { branch, report } = await fix(SUITE, '--retries', '0');
  expect(repo.show(branch, 'src/lib.js')).toBe(lib.replace('-', '+').replace('> 18', '>= 18'));
  expect(report.origin).toContain('dropped 1 hunk');
});

describe('where nothing passes', () => {
  const files = { 'src/lib.js': 'exports.name = () => "a";\n', 'test/lib.js': suite(['name()', '"b"']) };
  const wrong = whole('src/lib.js', 'exports.name = () => "c";\n');

  test('replies that only repeat end the search, with the change kept as failed and tested once', async () => {
    const { repo, fix } = await project(files, wrong);
    const { code, status, requests } = await fix(
      `grep -q '"c"' src/lib.js && echo >> '${repo.path('.git/runs')}'; ${SUITE}`,
    );
    expect([code, status, requests < 5, repo.read('.git/runs')]).toEqual([6, 'failed', true, '\n']);
  });

  test('an explained NO CHANGES is not asked for again', async () => {
    const { fix } = await project(files, 'The test is wrong: the name is a.\n\nNO CHANGES');
    const { code, stderr } = await fix(SUITE);
    expect([code, stderr.match(/scripted:/g).length, stderr]).toEqual([
      1,
      1,
      expect.stringContaining('The test is wrong'),
    ]);
  });

  test.each([[[]], [['Prose.']]])('the budget ends a request that hangs after the replies %j', async (earlier) => {
    const { fix } = await project(files, ...earlier, ...earlier, ...earlier, () => undefined);
    expect(await fix(SUITE, '--budget', '3')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('no fix in 3 s'),
    });
  });
});

describe('a linter', () => {
  const lint = "! grep -n '== None' src/*.py /dev/null | sed 's/^\\([^:]*:[0-9]*\\):.*/\\1:1: E711 use is/' | grep .";
  const module = (name) =>
    Array.from(
      { length: 150 },
      (_, at) => `def ${name}${at}(v):\n    return ${at % 12 ? at : `v == None or "${name}${at}"`}\n`,
    ).join('\n\n');
  const files = { 'src/a.py': module('a'), 'src/b.py': module('b') };

  test('has all its errors worked through', async () => {
    const mend = (prompt) =>
      [...new Set(prompt.match(/ {4}return v == None.*\n/g))]
        .map((line) => edit(`src/${/"(.)/.exec(line)[1]}.py`, line, line.replace('==', 'is')))
        .join('\n');
    const { repo, fix } = await project(files, mend);
    const { branch, requests } = await fix(lint);
    expect([repo.show(branch, 'src/b.py'), requests]).toEqual([files['src/b.py'].replaceAll('==', 'is'), 3]);
    expect(repo.git('log', '-1', '--format=%s', branch)).toBe('Fix 26 errors in src/a.py, src/b.py');
  });

  test('has a slow model rewrite one statement at a time', async () => {
    const code = 'def a(v):\n    return v == None\n\n\ndef b(w):\n    return w == None\n';
    const mend = (prompt) => `\`\`\`python\n${/<code .*\n(.*)/.exec(prompt)[1].replace('==', 'is')}\n\`\`\``;
    const model = await scriptedLlama('```python\nreturn 1\n```', mend);
    const repo = repository({ 'src/a.py': code }, { env: model.env });
    const branch = await repo.ok('fix', '--check', lint);
    expect([repo.show(branch, 'src/a.py'), model.requests.length]).toEqual([code.replaceAll('==', 'is'), 3]);
  });

  test('gets the change that it suggests, with no model', async () => {
    const report =
      'E711 use is\\n --> src/a.py:2:17\\nhelp: Use is\\n  -     return v == None\\n2 +     return v is None\\n';
    const { repo, fix } = await project({ 'src/a.py': 'def a(v):\n    return v == None\n' });
    const { branch, report: result } = await fix(`if grep -q == src/a.py; then printf '${report}'; false; fi`);
    expect(repo.show(branch, 'src/a.py')).toBe('def a(v):\n    return v is None\n');
    expect(result.origin).toContain('own suggestion');
  });

  test('is never silenced by a template, nor by undoing the work that it complains of', async () => {
    const { repo, fix } = await project({ 'src/a.py': 'def a(v):\n    return v\n' }, 'NO CHANGES');
    repo.write({ 'src/a.py': 'def a(v):\n    return v == None\n' });
    expect([(await fix(lint)).code, repo.branches()]).toEqual([1, []]);
  });
});

testWith('python3')('a check that hangs in a loop is stopped, and the loop is mended', async () => {
  const code =
    'def halvings(n):\n    count = 0\n    while n >= 0:\n        n //= 2\n        count += 1\n    return count\n';
  const check = 'import sys\nsys.path.insert(0, "src")\nfrom bits import halvings\nassert halvings(5) == 3\n';
  const { repo, fix } = await project(
    { 'src/bits.py': code, 'test/check.py': check },
    whole('src/bits.py', code.replace('>=', '>')),
  );
  const { branch, stderr } = await fix('python3 test/check.py', '--check-timeout', '6');
  expect([repo.show(branch, 'src/bits.py'), stderr]).toEqual([
    code.replace('>=', '>'),
    expect.stringContaining('in a loop at src/bits.py:4'),
  ]);
});
