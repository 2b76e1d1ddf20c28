// Our own tasks that the prompts were not tuned on. The grammar's rule for docstrings was, so they are not strictly held out.
import type { PackageTask } from './definition';
import { BOLTONS, MINIMIST, MORE, PATH_JS, QS, TOOLZ, URL_JS } from './packages';

const MORE_PY = 'more_itertools/more.py';
const RECIPES = 'more_itertools/recipes.py';
const STRUTILS = 'boltons/strutils.py';
const ITERTOOLZ = 'toolz/itertoolz.py';
const DICTTOOLZ = 'toolz/dicttoolz.py';

// Model-written. Change nothing in the product by looking at how these turn out.
export const HELD_OUT: readonly Omit<PackageTask, 'half'>[] = [
  {
    name: 'ncycles-negative',
    kind: 'named file',
    package: MORE,
    tests: 'tests/test_recipes.py -k "Ncycles and not pathological"',
    instruction: 'ncycles should raise ValueError if n is below zero.',
    change: [
      [
        RECIPES,
        'def ncycles',
        '    return chain',
        "    if n < 0:\n        raise ValueError('n is below zero')\n    return chain",
      ],
    ],
    check: { "mi.ncycles('a', -1)": 'raises ValueError', "list(mi.ncycles('a', 0))": '[]' },
  },
  {
    name: 'separator-lost',
    kind: 'named file',
    package: MORE,
    tests: 'tests/test_more.py -k SplitAt',
    instruction: 'split_at has keep_separator the wrong way round: it keeps the separators when it is false.',
    bug: [[MORE_PY, 'def split_at', 'if keep_separator', 'if not keep_separator']],
    check: { "list(mi.split_at('a,b', lambda x: x == ','))": "[['a'], ['b']]" },
  },
  {
    name: 'slug-delimiter',
    kind: 'named file',
    package: BOLTONS,
    tests: 'tests/test_strutils.py',
    instruction: 'Make a hyphen the default delimiter of slugify.',
    change: [[STRUTILS, 'def slugify', "'_'", "'-'"]],
    check: { "strutils.slugify('One two')": "'one-two'" },
  },
  {
    name: 'second-default',
    kind: 'named file',
    package: TOOLZ,
    tests: 'toolz/tests/test_itertoolz.py',
    instruction: 'second should raise IndexError, not StopIteration, when the sequence has fewer than two items.',
    change: [
      [
        ITERTOOLZ,
        'def second',
        '    seq = iter(',
        '    seq = list(itertools.islice(seq, 2))\n    seq[1]\n    seq = iter(',
      ],
    ],
    check: {
      'toolz.second([1])': 'raises IndexError',
      'toolz.second([])': 'raises IndexError',
      "toolz.second(iter('ab'))": "'b'",
    },
  },
  {
    name: 'absolute-path',
    kind: 'named file',
    package: PATH_JS,
    tests: 'test/test-path-isabsolute.js',
    instruction: 'isAbsolute looks at the second character of the path. It should look at the first.',
    bug: [['index.js', 'isAbsolute: ', 'At(0)', 'At(1)']],
    check: { "path.isAbsolute('/a')": 'true' },
  },
  {
    name: 'resolve-needs-source',
    kind: 'named file',
    package: URL_JS,
    tests: 'test/index.js',
    instruction: 'urlResolve should return the relative URL as it is when source is null or undefined.',
    change: [['url.js', 'function urlResolve(', '  return', '  if (source == null) { return relative; }\n  return']],
    check: { "url.resolve(null, '../a')": '"../a"', "url.resolve(undefined, 'b')": '"b"' },
  },
  {
    name: 'teens',
    kind: 'no file named',
    package: BOLTONS,
    tests: 'tests/test_strutils.py',
    instruction: 'ordinalize gives "11st" and "21th". It should give "11th" and "21st".',
    bug: [[STRUTILS, 'def ordinalize', "== '1'", "== '2'"]],
    check: { 'strutils.ordinalize(11)': "'11th'", 'strutils.ordinalize(21)': "'21st'" },
  },
  {
    name: 'too-few-message',
    kind: 'no file named',
    package: MORE,
    tests: 'tests/test_more.py -k "OneTests and not too_short"',
    instruction: 'Reword the error "too few items in iterable (expected 1)" to "the iterable is empty".',
    change: [[MORE_PY, 'first_value = next(it)', 'too few items in iterable (expected 1)', 'the iterable is empty']],
    check: { 'message(lambda: mi.one([]))': "'the iterable is empty'" },
  },
  {
    name: 'missing-key-default',
    kind: 'no file named',
    package: TOOLZ,
    tests: 'toolz/tests/test_dicttoolz.py',
    instruction: 'get_in raises IndexError for a list index that is out of range. It should return the default.',
    bug: [[DICTTOOLZ, 'def get_in', 'IndexError, TypeError', 'NameError, TypeError']],
    check: { "toolz.get_in([5], [1], 'none')": "'none'" },
  },
  {
    name: 'depth-limit',
    kind: 'no file named',
    package: QS,
    tests: 'test/parse.js',
    instruction: 'The default depth for parsing nested objects should be 5, not 3.',
    bug: [['lib/parse.js', 'var defaults', 'depth: 5', 'depth: 3']],
    check: { "qs.parse('a[b][c][d][e]=1').a.b.c.d.e": '"1"' },
  },
  {
    name: 'prototype-key',
    kind: 'no file named',
    package: MINIMIST,
    tests: 'test/parse.js test/dotted.js',
    instruction: 'Keys named "prototype" should be ignored, just as "__proto__" is.',
    change: [['index.js', 'function isConstructorOrProto', "'__proto__'", "'__proto__' || key === 'prototype'"]],
    check: { "parse(['--prototype', '1'])": '{"_":[]}' },
  },
  {
    name: 'same-any',
    kind: 'no file named',
    package: BOLTONS,
    tests: 'tests/test_iterutils.py',
    instruction: 'same([1, 2]) returns True, although the values are not all equal.',
    bug: [['boltons/iterutils.py', 'def same(', 'val == ref', 'val >= ref']],
    check: { 'iterutils.same([1, 2])': 'False', 'iterutils.same([3, 3])': 'True' },
  },
  {
    name: 'two-negatives',
    kind: 'several files',
    package: MORE,
    tests: 'tests/test_more.py tests/test_recipes.py -k "Ilen or Quantify"',
    instruction: 'ilen and quantify should both return 0 when the iterable is None.',
    change: [
      [MORE_PY, 'def ilen', '    return sum(', '    if iterable is None:\n        return 0\n    return sum('],
      [RECIPES, 'def quantify', '    return sum(', '    if iterable is None:\n        return 0\n    return sum('],
    ],
    check: { 'mi.ilen(None)': '0', 'mi.quantify(None)': '0' },
  },
  {
    name: 'two-slips',
    kind: 'several files',
    package: TOOLZ,
    tests: 'toolz/tests/test_itertoolz.py toolz/tests/test_dicttoolz.py',
    instruction: 'take_nth must start at the first item, and keymap must apply its function to the keys.',
    bug: [
      [ITERTOOLZ, 'def take_nth', 'seq, 0,', 'seq, 1,'],
      [DICTTOOLZ, 'def keymap', 'func, d.keys()', 'func, d.values()'],
    ],
    check: { "list(toolz.take_nth(2, 'abc'))": "['a', 'c']", 'toolz.keymap(str, {1: 2})': "{'1': 2}" },
  },
  {
    name: 'two-delimiters',
    kind: 'several files',
    package: QS,
    tests: 'test/parse.js test/stringify.js',
    instruction: "The default delimiter must be '&' for both parsing and stringifying.",
    bug: [
      ['lib/parse.js', 'var defaults', "'&'", "';'"],
      ['lib/stringify.js', 'var defaults', "'&'", "';'"],
    ],
    check: { "qs.stringify(qs.parse('a=1&b=2'))": '"a=1&b=2"' },
  },
  {
    name: 'two-types',
    kind: 'several files',
    package: BOLTONS,
    tests: 'tests/test_strutils.py tests/test_timeutils.py',
    instruction: 'under2camel and dt_to_timestamp should return None when they are given None.',
    change: [
      [
        STRUTILS,
        'def under2camel',
        "    return ''",
        "    if under_string is None:\n        return None\n    return ''",
      ],
      [
        'boltons/timeutils.py',
        'def dt_to_timestamp',
        '    if dt.tzinfo',
        '    if dt is None:\n        return None\n    if dt.tzinfo',
      ],
    ],
    check: { 'strutils.under2camel(None)': 'None', 'timeutils.dt_to_timestamp(None)': 'None' },
  },
];
