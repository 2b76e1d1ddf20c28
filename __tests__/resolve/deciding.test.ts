import { readFileSync } from 'node:fs';
import { AgentError } from '../../src/core/errors';
import { NO_USAGE } from '../../src/core/model/usage';
import { writeResolutions } from '../../src/core/resolve/conflict';
import { isSmallModel } from '../../src/core/resolve/prompt';
import { droppedSides } from '../../src/core/resolve/weave';
import { Meter } from '../../src/flows/generate/converse';
import { Adviser } from '../../src/flows/resolve/adviser';
import { findCertain } from '../../src/flows/resolve/certain';
import { fakeEffects } from '../helpers/fakes';
import { PROJECT } from '../helpers/sandbox';
import { whole } from '../helpers/server';
import { syntax } from '../syntax/real-syntax';
import { marked } from './merging';

async function settle(file, decide = async (conflict) => ({ lines: await findCertain(syntax, file, conflict) })) {
  expect(file.conflicts).not.toEqual([]);
  const decisions = new Map();
  for (const conflict of file.conflicts) decisions.set(conflict, await decide(conflict));
  return writeResolutions(file, decisions);
}

const fn = (name, value = 1) => `function ${name}() {\n  return ${value};\n}\n`;
const fns = (...names) => names.map((name) => fn(name)).join('\n');

describe('what is certain', () => {
  test.each([[[]], [['--diff3']], [['--zdiff3']], [['--marker-size=12']], [['--diff3', '--marker-size=4']]])(
    'two new functions that share their last lines, with %j',
    async (flags) => {
      const file = marked('a.js', fns('a', 'z'), fns('a', 'b', 'z'), fns('a', 'c', 'z'), flags);
      expect(await settle(file)).toBe(fns('a', 'b', 'c', 'z'));
    },
  );

  test.each([
    ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
    ['a BOM', (text) => `\ufeff${text}`],
    ['no last newline', (text) => text.trimEnd()],
  ])('a file with %s stays so', async (_, save) => {
    const [base, ours, theirs, both] = [['a'], ['x', 'a', 'b'], ['y', 'a', 'c'], ['x', 'y', 'a', 'b', 'c']].map(
      (names) => save(names.map((name) => `def ${name}():\n    return "${name}é"\n`).join('')),
    );
    expect(await settle(marked('a.py', base, ours, theirs, ['--diff3']))).toBe(both);
  });

  const go = (...names) => `package a\n\nimport (\n${names.map((name) => `\t"${name}"\n`).join('')})\n`;
  const java = (...names) => `class A {\n${names.map((name) => `  @Test\n  void ${name}() {\n  }\n`).join('\n')}}\n`;
  test.each([
    [
      'a.py',
      'import abc\n',
      'import abc\nimport sys\n',
      'import abc\nimport os\n',
      'import abc\nimport os\nimport sys\n',
    ],
    ['a.py', 'from m import a\n', 'from m import a, c\n', 'from m import a, b\n', 'from m import a, b, c\n'],
    ['a.ts', ...['a', 'a, b', 'a, c', 'a, b, c'].map((names) => `import { ${names} } from './m';\n`)],
    ['a.go', go('fmt'), go('fmt', 'os'), go('fmt', 'io'), go('fmt', 'io', 'os')],
    [
      'a.c',
      '#include <z.h>\n',
      '#include <z.h>\n#include <b.h>\n',
      '#include <z.h>\n#include <a.h>\n',
      '#include <z.h>\n#include <b.h>\n#include <a.h>\n',
    ],
    ['new.js', undefined, fn('a', 1), fn('b', 2), fn('a', 1) + fn('b', 2)],
    ['A.java', java('a'), java('a', 'b'), java('a', 'c'), java('a', 'b', 'c')],
    [
      'new.py',
      undefined,
      'import os\ndef a():\n    return 1\n',
      'import os\ndef b():\n    return 2\n',
      'import os\ndef a():\n    return 1\ndef b():\n    return 2\n',
    ],
  ])('%s: %j', async (path, base, ours, theirs, both) => {
    expect(await settle(marked(path, base, ours, theirs))).toBe(both);
  });

  test.each([
    ['one name defined twice', 'a.js', fn('a'), fn('a') + fn('b', 2), fn('a') + fn('b', 3)],
    [
      'one name imported from two modules',
      'a.py',
      'import os\n',
      'import os\nfrom a import x\n',
      'import os\nfrom b import x\n',
    ],
    ['one imported name replaced by two', 'a.py', 'from m import a\n', 'from m import b\n', 'from m import c\n'],
    [
      'two statements in one function',
      'a.py',
      'def f():\n    a()\n',
      'def f():\n    a()\n    b()\n',
      'def f():\n    a()\n    c()\n',
    ],
    ['a clean merge by tokens', 'a.py', 'f(1, 2)\n', 'f(3, 2)\n', 'f(1, 4)\n'],
    ['prose', 'a.md', 'a\n', 'a\nb\n', 'a\nc\n'],
  ])('%s is not', async (_, ...versions) => {
    const file = marked(...versions);
    expect(await settle(file)).toBe(file.text);
  });

  test("the user's own lines stay, once", async () => {
    const edit = (text) => text.replace(/<{7}[^]*?>{7}.*\n/, 'x = 9\n').replace('<<<<<<<', 'import re\n<<<<<<<');
    const version = (x, more) => `x = ${x}\na = 1\nb = 1\nc = 1\nd = 1\n${more}`;
    const file = marked('a.py', version(0, ''), version(1, 'import os\n'), version(2, 'import sys\n'), [], edit);
    expect(await settle(file)).toBe(version(9, 'import re\nimport os\nimport sys\n'));
  });
});

describe('markers', () => {
  test('those that a side has committed are content, and an underline is no separator', () => {
    const example = '<<<<<<< HEAD\na\n=======\nb\n>>>>>>> topic\n\n';
    const file = marked('a.rst', `${example}x\n`, `${example}Install\n=======\n`, `${example}y\n`);
    expect(file).toMatchObject({
      strays: [],
      conflicts: [{ ours: ['Install', '======='], base: ['x'], theirs: ['y'] }],
    });
  });

  test('a half-removed hunk is noticed', () => {
    const file = marked('a.txt', 'a\n', 'b\n', 'c\n', [], (text) => text.replace(/^<.*\n/, ''));
    expect(file).toMatchObject({ conflicts: [], strays: [3] });
  });
});

describe('the model', () => {
  const code = (call) => `def f(x):\n    y = x + 1\n    return ${call}\n\n\nprint(f(2))\n`;
  const FILE = marked('src/a.py', code('g(y, 1)'), code('g(y, 2)'), code('h(y, 1)'));
  const HUNK = FILE.text.match(/<{7}[^]*>{7}.*\n/)[0];
  const NEW = '    return h(y, 2, 3)\n';
  const pickMerged = (prompt) => prompt.match(/^(\w): both changes, merged/m)[1];

  async function consult(replies, { file = FILE, model = 'hosted' } = {}) {
    const prompts = [];
    const complete = async ({ user }) => {
      const reply = replies[Math.min(prompts.push(user), replies.length) - 1];
      return { text: typeof reply === 'function' ? reply(user) : reply, model, cutOff: false, usage: NO_USAGE };
    };
    const template = { builtIn: async (name) => readFileSync(`${PROJECT}/llm/${name}.txt`, 'utf8') };
    const fx = {
      ...fakeEffects(),
      template,
      post: { complete, window: async () => 8192, modelName: async () => model },
    };
    const adviser = new Adviser(fx, { url: 'http://127.0.0.1', constrain: true }, new Meter());
    const text = await settle(file, (conflict) =>
      adviser.decide(file, conflict, async () => ({ ours: [], theirs: [] })),
    );
    return { text, prompts };
  }

  test.each([
    [pickMerged, 'h(y, 2)'],
    [(prompt) => `<think>A?</think>\n**Answer: ${pickMerged(prompt)}**`, 'h(y, 2)'],
    ['ours', 'g(y, 2)'],
    ['Keep theirs, because it is newer.', 'h(y, 1)'],
    ['```json\n{"choice": "theirs"}\n```', 'h(y, 1)'],
    ['Both', 'h(y, 2)'],
    [`Here:\n\`\`\`python\n${NEW}\`\`\`\n`, 'h(y, 2, 3)'],
    [`\`\`\`\n    y = x + 1\n${NEW}\n\`\`\``, 'h(y, 2, 3)'],
    [whole('src/a.py', code('h(y, 2, 3)')), 'h(y, 2, 3)'],
    [`src/a.py\n\`\`\`\n<<<<<<< SEARCH\n${HUNK}=======\n${NEW}>>>>>>> REPLACE\n\`\`\`\n`, 'h(y, 2, 3)'],
    [
      `--- a/src/a.py\n+++ b/src/a.py\n@@ -2,6 +2,2 @@\n     y = x + 1\n${HUNK.replace(/^(?=.)/gm, '-')}+${NEW}`,
      'h(y, 2, 3)',
    ],
  ])('may answer %j', async (reply, call) => {
    expect((await consult([reply])).text).toBe(code(call));
  });

  test('may write once it has found no option right', async () => {
    expect((await consult(['NONE', `\`\`\`\n${NEW}\`\`\``])).text).toBe(code('h(y, 2, 3)'));
  });

  test('may answer with the whole file for several hunks', async () => {
    const version = (a, b) => `${a}\none\ntwo\nthree\nfour\n${b}\n`;
    const file = marked('a.txt', version('a', 'b'), version('c', 'd'), version('e', 'f'));
    expect((await consult([whole('a.txt', version('x', 'y'))], { file })).text).toBe(version('x', 'y'));
  });

  test.each([
    ['the same letter in both orders', ['A']],
    ['two choices', ['ours', 'theirs']],
    ['a doubt', ['Not ours.']],
    ['a question', ['ours or theirs?']],
    ['nothing', ['']],
    ['NONE twice', ['NONE']],
    ['code that does not parse', ['```\n    return h(y, 2\n```']],
    ['code that lost its indentation', ['```\nreturn h(y, 2)\n```']],
    ['the markers', [`\`\`\`\n${HUNK}\`\`\``]],
    ['two blocks', [`\`\`\`\n${NEW}\`\`\`\nor\n\`\`\`\n    return 0\n\`\`\``]],
    ['an edit outside the hunk', [whole('src/a.py', code('h(y, 2)').replace('x + 1', 'x + 2'))]],
  ])('settles nothing with %s', async (_, replies) => {
    expect((await consult(replies)).text).toBe(FILE.text);
  });

  test('a small one only confirms the likely resolution', async () => {
    const model = 'granite-3.3-2b-instruct';
    const file = marked('a.py', 'f(1)\ng(1)\n', 'f(2)\ng(1)\n', 'f(1)\ng(3)\n');
    expect((await consult([pickMerged], { file, model })).text).toBe('f(2)\ng(3)\n');
    expect((await consult(['ours'], { file, model })).text).toBe(file.text);
    expect(await consult([pickMerged], { model })).toEqual({ text: FILE.text, prompts: [] });
  });

  test('an interruption is not taken for a failure of the server', async () => {
    const interrupt = () => {
      throw new AgentError('interrupted', 'interrupted');
    };
    await expect(consult([interrupt])).rejects.toThrow('interrupted');
  });

  test.each([
    ['/models/70b/Qwen3.5-4B-Q4_K_M.gguf', false, true],
    ['qwen2.5-coder:32b', false, false],
    ['Qwen3-30B-A3B-4bit', false, false],
    ['mixtral-8x7b', false, false],
    ['smollm2:360m', false, true],
    ['gpt-5', false, false],
    ['granite', true, true],
  ])('%s is known by its size', (name, isEmbedded, isSmall) => {
    expect(isSmallModel(name, isEmbedded)).toBe(isSmall);
  });
});

test.each([
  ['f(1, 2)', 'f(3, 2)', 'f(1, 4)', 'f(3, 4)', []],
  ['f(1, 2)', 'f(3, 2)', 'f(1, 4)', 'f(3, 2)', ['theirs']],
  ['f(1)', 'f(2)', 'f(3)', 'f(4)', ['ours', 'theirs']],
  ['f(1)', '', 'f(3)', 'f(3)', ['ours']],
  ['f(1)', '', 'f(3)', '', ['theirs']],
  ['f(a, b)', 'f(b, a)', 'g(a, b)', 'g(a, b)', ['ours']],
  ['f(a)', 'f(a, b)', 'f(a, b, c)', 'f(a, b, c)', []],
])('from %j, %j and %j, the result %j drops %j', (base, ours, theirs, result, dropped) => {
  expect(droppedSides({ base: [base], ours: [ours], theirs: [theirs] }, [result])).toEqual(dropped);
});
