import { lines, refactor, refusal } from './refactor';

const add = (files, parameter, argument, callers = 'all') =>
  refactor(files, { kind: 'addParameter', name: 'fee', parameter, argument, callers });

test('Python gets a keyword, at the chosen callers', async () => {
  const files = {
    'a.py': lines('def fee(', '    x,  # amount', '    **rest,', '):', '    pass'),
    'b.py': lines(
      'import a',
      'from a import fee as cost',
      'a.fee(cost(1), **more)',
      'cost(x for x in y)',
      'print(cost)',
    ),
    'tests/test_a.py': lines('from a import fee', 'fee(1)'),
  };
  expect((await add(files, 'log: bool = False', 'log=True', 'non-tests')).changed).toEqual({
    'a.py': lines('def fee(', '    x,  # amount', '    log: bool = False,', '    **rest,', '):', '    pass'),
    'b.py': lines(
      'import a',
      'from a import fee as cost',
      'a.fee(cost(1, log=True), log=True, **more)',
      'cost((x for x in y), log=True)',
      'print(cost)',
    ),
  });
});

test('a parameter with two defaults is refused, and an unused one is a doubt', async () => {
  const files = { 'a.py': lines('def fee(x):', '    pass') };
  await expect(add(files, 'log=bool = False')).rejects.toMatchObject(refusal('usage', /not a parameter/));
  expect((await add(files, 'log=False')).doubts).toEqual(['a.py:1']);
});

test('JavaScript fills the arguments that a call leaves out', async () => {
  const { changed } = await add(
    { 'a.js': lines('const fee = (x, y = 1) => x;', 'fee(1);', 'list.map(fee);') },
    'log = false',
    'true',
  );
  expect(changed).toEqual({
    'a.js': lines('const fee = (x, y = 1, log = false) => x;', 'fee(1, undefined, true);', 'list.map(fee);'),
  });
});

test('C changes the prototype too', async () => {
  const { changed } = await add(
    { 'a.h': 'int fee(void);\n', 'a.c': 'int fee(void) { return fee(); }\n' },
    'int log',
    '0',
  );
  expect(changed).toEqual({ 'a.h': 'int fee(int log);\n', 'a.c': 'int fee(int log) { return fee(0); }\n' });
});

test.each([
  ['a required one without an argument', 'def fee(): pass\n', 'log', undefined, /no default/],
  ['a required one after an optional', 'def fee(x=1): pass\n', 'log', '1', /needs a default/],
  ['one that exists', 'def fee(log): pass\n', 'log=1', '1', /already has/],
  ['one that would hide a name', 'log = 1\ndef fee():\n    return log\n', 'log=1', '1', /already uses/],
])('it refuses %s', (_, text, parameter, argument, words) =>
  expect(add({ 'a.py': text }, parameter, argument)).rejects.toMatchObject(refusal('usage', words)),
);
