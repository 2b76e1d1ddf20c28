import { lines, refactor, refusal } from './refactor';

const move = (files, path, names, destination) =>
  refactor(files, { kind: 'moveSymbols', path, names: names.split(' '), destination });
const moveFile = (files, path, destination) => refactor(files, { kind: 'moveFile', path, destination });

describe('definitions in Python', () => {
  test('merged files share the logger that both make', async () => {
    const file = (name) =>
      lines('import logging', '', 'log = logging.getLogger(__name__)', '', '', `def ${name}():`, '    log.info(1)');
    const { changed } = await move({ 'a.py': file('one'), 'b.py': file('two') }, 'a.py', '*', 'b.py');
    expect(changed).toEqual({ 'a.py': null, 'b.py': `${file('two')}\n\ndef one():\n    log.info(1)\n` });
  });

  test('they take their imports along, and each kind of importer follows', async () => {
    const { changed, doubts } = await move(
      {
        'pkg/__init__.py': 'from .rate import *\n',
        'pkg/rate.py': lines(
          '"""Rates."""',
          '',
          'import math',
          'import os',
          'from decimal import Decimal, getcontext',
          '',
          '__all__ = ["fee", "other"]',
          '',
          'VAT = 2',
          '',
          '',
          '# Rounds up.',
          'def fee(x) -> "Decimal":',
          '    return math.ceil(x) * VAT',
          '',
          '',
          'def other():',
          '    return os.sep, getcontext()',
        ),
        'pkg/user.py': lines(
          'import sys',
          '',
          'from .aaa import a',
          'from .rate import (',
          '    fee as cost,',
          '    other,  # kept',
          ')',
          'from .zzz import z',
          '',
          '',
          'def late():',
          '    from .rate import fee',
        ),
        'tests/test_a.py': lines(
          'from unittest import mock',
          '',
          'from pkg import rate',
          '',
          'rate.fee(1)',
          'mock.patch.object(rate, "fee")',
          'mock.patch("pkg.rate.math.ceil")',
          'mock.patch("pkg.rate.other")',
        ),
        'docs/api.rst': '.. autofunction:: pkg.rate.fee\n',
      },
      'pkg/rate.py',
      'fee',
      'pkg/tolls.py',
    );
    expect(changed).toEqual({
      'pkg/__init__.py': lines('from .rate import *', 'from .tolls import fee'),
      'pkg/rate.py': lines(
        '"""Rates."""',
        '',
        'import os',
        'from decimal import getcontext',
        '',
        '__all__ = ["other"]',
        '',
        'VAT = 2',
        '',
        '',
        'def other():',
        '    return os.sep, getcontext()',
      ),
      'pkg/tolls.py': lines(
        'import math',
        'from decimal import Decimal',
        '',
        'from .rate import VAT',
        '',
        '',
        '# Rounds up.',
        'def fee(x) -> "Decimal":',
        '    return math.ceil(x) * VAT',
      ),
      'pkg/user.py': lines(
        'import sys',
        '',
        'from .aaa import a',
        'from .rate import (',
        '    other,  # kept',
        ')',
        'from .tolls import fee as cost',
        'from .zzz import z',
        '',
        '',
        'def late():',
        '    from .tolls import fee',
      ),
      'tests/test_a.py': lines(
        'from unittest import mock',
        '',
        'from pkg import tolls',
        '',
        'tolls.fee(1)',
        'mock.patch.object(tolls, "fee")',
        'mock.patch("pkg.tolls.math.ceil")',
        'mock.patch("pkg.rate.other")',
      ),
      'docs/api.rst': '.. autofunction:: pkg.tolls.fee\n',
    });
    expect(doubts).toEqual([]);
  });

  test('a file that is emptied goes, and what its destination runs at load comes first', async () => {
    const { changed } = await move(
      {
        'a.py': lines('import re', '', 'SEP = re.escape("_")'),
        'b.py': '\ufeffimport os\r\nimport sys\r\n\r\nfrom a import SEP as S\r\n\r\nBOTH = S * 2\r\n',
        'c.py': lines('import a', '', 'print(a.SEP)'),
      },
      'a.py',
      'SEP',
      'b.py',
    );
    expect(changed).toEqual({
      'a.py': null,
      'b.py': '\ufeffimport os\r\nimport re\r\nimport sys\r\n\r\nSEP = re.escape("_")\r\n\r\nBOTH = SEP * 2\r\n',
      'c.py': lines('import b', '', 'print(b.SEP)'),
    });
  });

  test('a cycle is avoided by importing in the function', async () => {
    const { changed } = await move(
      { 'a.py': lines('VAT = 2', '', '', 'def fee():', '    """Doc."""', '    return VAT', '', '', 'TOTAL = fee()') },
      'a.py',
      'fee',
      'b.py',
    );
    expect(changed).toEqual({
      'a.py': lines('from b import fee', '', 'VAT = 2', '', '', 'TOTAL = fee()'),
      'b.py': lines('def fee():', '    """Doc."""', '    from a import VAT', '', '    return VAT'),
    });
  });
});

describe('definitions in JavaScript and TypeScript', () => {
  test('ES modules, with types, re-exports and a namespace', async () => {
    const { changed } = await move(
      {
        'src/rate.ts': lines(
          'import { join, sep } from "node:path"',
          'import type { Road } from "./road.js"',
          '',
          'interface Options {}',
          '',
          '/** Due. */',
          'export function fee(road: Road, options: Options) {',
          '  return join(road)',
          '}',
          '',
          'export const other = sep',
        ),
        'src/road.ts': 'export type Road = string\n',
        'src/index.ts': 'export * from "./rate.js"\n',
        'src/a.ts': lines(
          'import { fee, other } from "./rate.js"',
          'import * as rate from "./rate.js"',
          '',
          'rate.fee(fee, other, rate.other)',
        ),
      },
      'src/rate.ts',
      'fee',
      'src/money/tolls.ts',
    );
    expect(changed).toEqual({
      'src/rate.ts': lines(
        'import { sep } from "node:path"',
        '',
        'export interface Options {}',
        '',
        'export const other = sep',
      ),
      'src/money/tolls.ts': lines(
        'import { join } from "node:path"',
        'import type { Options } from "../rate.js"',
        'import type { Road } from "../road.js"',
        '',
        '/** Due. */',
        'export function fee(road: Road, options: Options) {',
        '  return join(road)',
        '}',
      ),
      'src/index.ts': lines('export { fee } from "./money/tolls.js"', 'export * from "./rate.js"'),
      'src/a.ts': lines(
        'import * as tolls from "./money/tolls.js"',
        'import { fee } from "./money/tolls.js"',
        'import { other } from "./rate.js"',
        'import * as rate from "./rate.js"',
        '',
        'tolls.fee(fee, other, rate.other)',
      ),
    });
  });

  test('CommonJS', async () => {
    const { changed } = await move(
      {
        'rate.js': lines(
          "'use strict';",
          '',
          "const os = require('os');",
          '',
          'function fee() {',
          '  return os.EOL;',
          '}',
          '',
          'const other = () => fee();',
          '',
          'module.exports = { fee, other };',
        ),
        'tolls.js': lines('const a = 1;', '', 'module.exports = { a };'),
        'a.js': lines("const { fee, other } = require('./rate');", "require('./rate').fee();"),
      },
      'rate.js',
      'fee',
      'tolls.js',
    );
    expect(changed).toEqual({
      'rate.js': lines(
        "'use strict';",
        '',
        "const { fee } = require('./tolls');",
        '',
        'const other = () => fee();',
        '',
        'module.exports = { other };',
      ),
      'tolls.js': lines(
        "const os = require('os');",
        '',
        'const a = 1;',
        '',
        'function fee() {',
        '  return os.EOL;',
        '}',
        '',
        'module.exports = { a, fee };',
      ),
      'a.js': lines(
        "const { other } = require('./rate');",
        "const { fee } = require('./tolls');",
        "require('./tolls').fee();",
      ),
    });
  });
});

test.each([
  [
    'a cycle of classes',
    { 'a.py': 'class A: pass\nclass B(A): pass\nclass C(B): pass\n' },
    'a.py',
    'B',
    'b.py',
    refusal('reply', /import cycle/),
  ],
  [
    'a cycle of constants',
    { 'a.js': 'export const A = 1;\nexport const B = A;\nexport const C = () => B;\n' },
    'a.js',
    'B',
    'b.js',
    refusal('reply', /import cycle/),
  ],
  [
    'a taken name',
    { 'a.py': 'fee = 1\n', 'b.py': 'fee = 2\n' },
    'a.py',
    'fee',
    'b.py',
    refusal('usage', /taken, at b\.py:1/),
  ],
  [
    'a need that means something else there',
    { 'a.py': 'X = 1\nfee = X\n', 'b.py': 'X = 2\n' },
    'a.py',
    'fee',
    'b.py',
    refusal('reply', /uses X/),
  ],
  [
    'to split a variable from who assigns it',
    { 'a.js': 'let n = 0;\nexport const next = () => n++;\n' },
    'a.js',
    'next',
    'b.js',
    refusal('reply', /n is assigned/),
  ],
  ['half a statement', { 'a.py': 'a, b = 1, 2\n' }, 'a.py', 'a', 'b.py', refusal('reply', /also defines b/)],
  ['another language', { 'a.go': 'package a\nfunc A() {}\n' }, 'a.go', 'A', 'b.go', refusal('usage', /only in Python/)],
])('it refuses %s', (_, files, path, names, destination, error) =>
  expect(move(files, path, names, destination)).rejects.toMatchObject(error),
);

describe('files', () => {
  test('a Python module', async () => {
    const { changed } = await moveFile(
      {
        'pkg/__init__.py': '',
        'pkg/road.py': 'X = 1\n',
        'pkg/rate.py': 'from .road import X\n',
        'pkg/a.py': lines('from . import rate, road', 'from .rate import X', 'rate.X'),
        'b.py': lines('import pkg.rate', 'import pkg.rate as r', 'pkg.rate.X, r.X, "pkg.rate.X"'),
        'README.md': 'See [rates](pkg/rate.py).\n',
      },
      'pkg/rate.py',
      'pkg/money/tolls.py',
    );
    expect(changed).toEqual({
      'pkg/rate.py': null,
      'pkg/money/__init__.py': '',
      'pkg/money/tolls.py': 'from ..road import X\n',
      'pkg/a.py': lines('from . import road', 'from .money import tolls', 'from .money.tolls import X', 'tolls.X'),
      'b.py': lines(
        'import pkg.money.tolls',
        'import pkg.money.tolls as r',
        'pkg.money.tolls.X, r.X, "pkg.money.tolls.X"',
      ),
      'README.md': 'See [rates](pkg/money/tolls.py).\n',
    });
  });

  test('a script, by each way to name it', async () => {
    const { changed } = await moveFile(
      {
        'tsconfig.json': '{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}',
        'src/road.ts': '',
        'src/rate.ts': "import './road';\n",
        'src/a.ts': lines(
          "import a from '@/rate';",
          "export * from './rate.js';",
          "jest.mock('./rate');",
          "import('./rate');",
          "log('./rate');",
        ),
      },
      'src/rate.ts',
      'src/money/tolls.ts',
    );
    expect(changed).toEqual({
      'src/rate.ts': null,
      'src/money/tolls.ts': "import '../road';\n",
      'src/a.ts': lines(
        "import a from '@/money/tolls';",
        "export * from './money/tolls.js';",
        "jest.mock('./money/tolls');",
        "import('./money/tolls');",
        "log('./rate');",
      ),
    });
  });

  test('a C header', async () => {
    const { changed } = await moveFile(
      { 'a.h': '#include "b.h"\n', 'b.h': '', 'a.c': '#include "a.h"\n' },
      'a.h',
      'inc/c.h',
    );
    expect(changed).toEqual({ 'a.h': null, 'inc/c.h': '#include "../b.h"\n', 'a.c': '#include "inc/c.h"\n' });
  });
});

test('refactorings build on one another', async () => {
  const { changed } = await refactor(
    { 'a.py': 'def fee(): pass\n', 'b.py': 'from a import fee\nfee()\n' },
    { kind: 'moveFile', path: 'a.py', destination: 'c.py' },
    { kind: 'renameSymbol', path: 'c.py', name: 'fee', newName: 'toll' },
    { kind: 'addParameter', name: 'toll', parameter: 'log=False', argument: 'True', callers: 'all' },
  );
  expect(changed).toEqual({
    'a.py': null,
    'c.py': 'def toll(log=False): pass\n',
    'b.py': 'from c import toll\ntoll(log=True)\n',
  });
});
