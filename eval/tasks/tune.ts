// Our own tasks for tuning.
import type { PackageTask } from './definition';
import { BOLTONS, MINIMIST, MORE, QS, TOOLZ, URL_JS } from './packages';

const MORE_PY = 'more_itertools/more.py';
const STRUTILS = 'boltons/strutils.py';

// Model-written.
export const TUNE: readonly Omit<PackageTask, 'half'>[] = [
  {
    name: 'count-cycle-negative',
    kind: 'named file',
    package: MORE,
    tests: 'tests/test_more.py -k CountCycle --deselect tests/test_more.py::CountCycleTests::test_negative',
    instruction: 'count_cycle should raise ValueError when n is negative.',
    change: [
      [
        MORE_PY,
        'def count_cycle',
        '    iterable = tuple(',
        "    if n is not None and n < 0:\n        raise ValueError('n must not be negative')\n    iterable = tuple(",
      ],
    ],
    check: { "list(mi.count_cycle('a', -1))": 'raises ValueError', "next(mi.count_cycle('a'))": "(0, 'a')" },
  },
  {
    name: 'unit-len-zero',
    kind: 'named file',
    package: BOLTONS,
    tests: 'tests/test_strutils.py',
    instruction: 'For an empty collection, unit_len should say "0 items" and not "No items".',
    change: [[STRUTILS, 'def unit_len', "f'No {", "f'0 {"]],
    check: { 'strutils.unit_len([])': "'0 items'", 'strutils.unit_len([7])': "'1 item'" },
  },
  {
    name: 'binary-numbers',
    kind: 'named file',
    package: MINIMIST,
    tests: 'test/num.js test/parse.js',
    instruction: 'isNumber should also accept binary literals such as 0b101.',
    change: [['index.js', 'function isNumber', '[0-9a-f]+$', '[0-9a-f]+$|^0b[01]+$']],
    check: { "parse(['-n', '0b101']).n": '5', "parse(['-n', '0b2']).n": '"0b2"' },
  },
  {
    name: 'port-keeps-colon',
    kind: 'named file',
    package: URL_JS,
    tests: 'test/index.js',
    instruction: 'parseHost leaves the colon at the start of the port. Fix that.',
    bug: [['url.js', 'prototype.parseHost', 'substr(1)', 'substr(0)']],
    check: { "url.parse('http://a:81/').port": '"81"' },
  },
  {
    name: 'future-phrase',
    kind: 'no file named',
    package: BOLTONS,
    tests: 'tests/test_timeutils.py',
    instruction: 'A relative time in the future should end in "ahead" instead of "from now".',
    change: [['boltons/timeutils.py', "phrase = 'ago'", 'from now', 'ahead']],
    check: { 'timeutils.relative_time(dt.datetime(2020, 1, 3), dt.datetime(2020, 1, 1))': "'2 days ahead'" },
  },
  {
    name: 'frequencies-off-by-one',
    kind: 'no file named',
    package: TOOLZ,
    tests: 'toolz/tests/test_itertoolz.py',
    instruction: 'frequencies counts every item twice.',
    bug: [['toolz/itertoolz.py', 'def frequencies', '+= 1', '+= 2']],
    check: { "toolz.frequencies('aab')": "{'a': 2, 'b': 1}" },
  },
  {
    name: 'plus-for-space',
    kind: 'no file named',
    package: QS,
    tests: 'test/stringify.js',
    instruction: 'In the RFC1738 format, stringify writes a space as a minus sign. It must be a plus.',
    bug: [['lib/formats.js', 'RFC1738: function', "'+'", "'-'"]],
    check: { "qs.stringify({ a: 'b c' }, { format: 'RFC1738' })": '"a=b+c"' },
  },
  {
    name: 'sizes-and-clamps',
    kind: 'several files',
    package: BOLTONS,
    tests: 'tests/test_mathutils.py tests/test_strutils.py',
    instruction: 'Make clamp and bytes2human raise ValueError when their first argument is None.',
    change: [
      [
        'boltons/mathutils.py',
        'def clamp',
        '    if upper <',
        "    if x is None:\n        raise ValueError('x is None')\n    if upper <",
      ],
      [
        STRUTILS,
        'def bytes2human',
        '    abs_bytes =',
        "    if nbytes is None:\n        raise ValueError('nbytes is None')\n    abs_bytes =",
      ],
    ],
    check: { 'mathutils.clamp(None)': 'raises ValueError', 'strutils.bytes2human(None)': 'raises ValueError' },
  },
];
