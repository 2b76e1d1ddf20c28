import { chmodSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { PROJECT, repository, Sandbox, testWith } from '../helpers/sandbox';
import { scriptedModel, whole } from '../helpers/server';
import { appending } from '../helpers/state';

const SUM = 'const sum = (a, b) => a + b;\n';
const DONE = `${SUM}// done\n`;

const SECTIONS = readFileSync(join(PROJECT, 'docs/recipes.md'), 'utf8').split(/^## /m).slice(1);
const codeOf = (title, language) =>
  SECTIONS.find((section) => section.startsWith(title)).match(`\`\`\`${language}\n([^]*?)\`\`\``)[1];
const newest = (repo, path) => repo.show(repo.branches().at(-1), path);

async function run(repo, script, env) {
  const result = await repo.start('bash', ['--norc', '-ec', script], { env }).done;
  expect(result).toMatchObject({ code: 0 });
  return result;
}

const INVENTED = { 'src/sum.js': 'const sum = (a, b) => addUp(a, b);\n' };

function cloneOf(origin) {
  const clone = new Sandbox();
  clone.git('clone', '-q', origin.root, '.');
  return clone;
}

const RECIPES = {
  async 'A feature with its test'(repo, script) {
    const code = `${SUM}const product = (a, b) => a * b;\nmodule.exports = { sum, product };\n`;
    const oldTest = "const { equal } = require('node:assert');\nequal(require('../src/sum').sum(2, 3), 5);\n";
    const newTest = `${oldTest}equal(require('../src/sum').product(2, 3), 6);\n`;
    const model = await scriptedModel(
      'NEED: test/sum.test.js',
      whole('src/sum.js', code) + whole('test/sum.test.js', newTest),
    );
    repo.commit({ 'src/sum.js': `${SUM}module.exports = { sum };\n`, 'test/sum.test.js': oldTest });
    const narrow = await repo.sh(script.replace('--dir src --dir test ', ''), { env: model.env });
    expect([narrow.code, model.requests]).toEqual([5, []]);
    expect(narrow.stderr).toContain('--dir src --dir test');
    await run(repo, script, model.env);
    expect([repo.show('main', 'src/sum.js'), repo.show('main', 'test/sum.test.js')]).toEqual([code, newTest]);
  },
  async 'Resolve a merge'(repo, script) {
    const [half, twice] = ['const half = (a) => a / 2;\n', 'const twice = (a) => a * 2;\n'];
    repo.git('checkout', '-qb', 'topic');
    repo.commit({ 'src/sum.js': SUM + twice }).git('checkout', '-q', 'main');
    await run(repo.commit({ 'src/sum.js': SUM + half }), script);
    expect(repo.show('main', 'src/sum.js')).toBe(SUM + half + twice);
    expect(repo.git('rev-parse', 'main^2')).toBe(repo.git('rev-parse', 'topic'));
  },
  async 'Draft every commit message'(repo, script) {
    const model = await scriptedModel('Mark sum as done');
    const env = { ...model.env, GIT_EDITOR: 'true' };
    await run(repo.write({ 'src/sum.js': DONE }), `${script}git commit -qa; git commit -q --allow-empty -m Mine`, env);
    expect(repo.git('log', '-2', '--format=%s')).toBe('Mine\nMark sum as done');
    expect(model.sent()).toContain('+// done');
  },
  async 'Rename across the repository'(repo, script, model) {
    const user = "const { sum } = require('../src/sum');\nrequire('node:assert').equal(sum(2, 3), 5);\n";
    repo.commit({ 'src/sum.js': `${SUM}module.exports = { sum };\n`, 'test/sum.test.js': user });
    expect((await run(repo, script)).stdout).toMatch(/^test\/sum.test.js:2:\d+:/m);
    expect([repo.show('main', 'test/sum.test.js'), model.requests]).toEqual([
      user.replace(/\bsum(?=[ (])/g, 'total'),
      [],
    ]);
  },
  async 'Review before a push'(origin, script) {
    const clone = cloneOf(origin);
    await run(clone, script);
    await run(clone.commit({ 'src/sum.js': DONE }), 'git push origin HEAD:good');
    const refused = await clone.commit(INVENTED).commit({ 'notes.txt': 'x\n' }).sh('git push origin HEAD:bad');
    expect(refused).toMatchObject({ code: 1, stdout: expect.stringMatching(/^src\/sum.js:1: error: .*addUp/) });
    expect(origin.branches()).toEqual(['good']);
    await run(clone, 'git push origin :good');
  },
  async 'Review in CI'(origin, script) {
    expect(
      await cloneOf(origin)
        .commit(INVENTED)
        .sh(script, { env: { GITHUB_BASE_REF: 'main' } }),
    ).toMatchObject({
      code: 6,
      stdout: expect.stringMatching(/^::error file=src\/sum.js,line=1,.*addUp/),
    });
  },
  async Aliases(repo, script) {
    expect((await run(repo, script)).stdout).toContain('+// done');
    expect(repo.read('src/sum.js')).toBe(DONE);
  },
  async 'Work on what you have changed'(repo, script, model) {
    await run(repo.write({ 'src/sum.js': `${SUM}// mine\n` }), script);
    expect(newest(repo, 'src/sum.js')).toBe(`${SUM}// mine\n// done\n`);
    expect(model.sent()).not.toContain('broken');
  },
  async "Fix a compiler's error"(repo, script, model) {
    await run(repo, script);
    expect(model.sent()).toContain('SyntaxError');
    expect(newest(repo, 'src/broken.js')).toContain('// done');
  },
  async 'From an idea to a commit'(repo, script) {
    await run(repo, script);
    expect([repo.show('main', 'src/sum.js'), repo.git('log', '-1', '--format=%B')]).toEqual([
      `${DONE}// done\n`,
      'Document sum',
    ]);
  },
  async 'Mend a red build in CI'(origin, script, model) {
    const ci = new Sandbox(undefined, model.env);
    ci.git('clone', '-q', origin.root, '.');
    await run(ci, script);
    expect(newest(origin, 'src/sum.js')).toBe(DONE);
  },
  async 'Another program asks the model'(repo, script, model) {
    const other = new Sandbox().write({
      llm: `#!/bin/sh\ngrep -q 'const sum' && cat "$0.reply"`,
      'llm.reply': whole('src/sum.js', DONE),
    });
    chmodSync(other.path('llm'), 0o755);
    await run(repo, script, { PATH: other.root + delimiter + repo.env.PATH });
    expect(newest(repo, 'src/sum.js')).toBe(DONE);
    expect(model.requests).toEqual([]);
  },
  async 'CI proposes, a person takes'(origin, script, model) {
    const [ci, person] = [new Sandbox(undefined, model.env), new Sandbox()];
    for (const clone of [ci, person]) clone.git('clone', '-q', origin.root, '.');
    await run(ci, codeOf('CI', 'yaml').split('run: |')[1], { INSTRUCTION: '-Add "doc" comments' });
    expect((await run(person, script)).stdout).toMatch(/origin\/agent\/\d.* -Add "doc" comments/);
    expect(person.read('src/sum.js')).toBe(DONE);
  },
};

test.each(SECTIONS.map((section) => section.split('\n')[0]))('%s', async (title) => {
  const model = await scriptedModel(appending);
  const files = {
    'src/sum.js': SUM,
    'src/broken.js': 'const = 1;\n',
    'package.json': '{"scripts": {"test": "grep done src/sum.js"}}',
    '.npmrc': 'update-notifier=false\n',
  };
  await RECIPES[title](repository(files, { env: model.env }), codeOf(title, 'sh'), model);
});

testWith('actionlint')('the workflow file passes actionlint', async () => {
  const linted = await new Sandbox().start('actionlint', ['-'], { input: codeOf('CI', 'yaml') }).done;
  expect(linted).toMatchObject({ code: 0, stdout: '' });
});
