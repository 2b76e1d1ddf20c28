import { findAddedDiagnostics } from '../../src/core/lsp/added';
import { applyReplacements, mapPositions } from '../../src/core/lsp/positions';
import { withLineEndingOf } from '../../src/core/text/lines';
import { serverLanguageOf } from '../../src/core/lsp/servers';
import { judgeDiagnostics } from '../../src/core/lsp/verdict';

const error = (line, code, message) => ({ line, code, message, isError: true });

describe('positions', () => {
  const text = '\uFEFFa😀b\r\nc\rd\n';
  test.each([
    ['a', 0, 0],
    ['b', 0, 3],
    ['c', 1, 0],
    ['d', 2, 0],
  ])('%s is at %i:%i', (letter, line, character) => {
    expect(mapPositions(text).offsetAt({ line, character })).toBe(text.indexOf(letter));
    expect(mapPositions(text).positionAt(text.indexOf(letter))).toEqual({ line, character });
  });

  test('one past the end of a line or of the file stops there', () => {
    expect(mapPositions(text).offsetAt({ line: 0, character: 99 })).toBe(text.indexOf('\r'));
    expect(mapPositions(text).offsetAt({ line: 99, character: 0 })).toBe(text.length);
  });

  test("edits keep their order, and take the file's line ending", () => {
    const edits = [
      { start: 3, end: 4, text: 'B' },
      { start: 0, end: 0, text: '1' },
      { start: 0, end: 0, text: withLineEndingOf('a\r\nb', '2\n') },
    ];
    expect(applyReplacements('a\r\nb', edits)).toBe('12\r\na\r\nB');
  });
});

test.each([
  ['moves', 'bad\nok\nfine\n', 'ok\nfine\nbad\n', error(3, 'E', "'x' is no A"), 0],
  ['is reworded on its line', 'bad\n', 'new\r\nbad\r\n', error(2, 'E', "'x' is no B"), 0],
  ['is reworded on an edited line', 'bad\n', 'worse\n', error(1, 'E', "'x' is no B"), 0],
  ['gives way to one about another name', 'bad\n', 'worse\n', error(1, 'E', "'y' is no A"), 1],
  ['gives way to another kind', 'bad\n', 'bad\nnew\n', error(1, 'F', 'other'), 1],
])('an old error that %s', (_, before, after, diagnostic, added) => {
  const old = { text: before, diagnostics: [error(1, 'E', "'x' is no A")] };
  expect(findAddedDiagnostics(old, { text: after, diagnostics: [diagnostic] })).toHaveLength(added);
});

const judge = (path, diagnostics, file = {}) =>
  judgeDiagnostics(serverLanguageOf(path), { path, text: 'a\nb\n', sendable: true, ...file }, diagnostics, {
    text: '',
    diagnostics: [],
  });

test.each([
  ['a.py', 'reportUndefinedVariable', '"x" is not defined', 'finding'],
  ['a.py', 'reportMissingImports', 'Import "numpy" could not be resolved', undefined],
  ['a.py', 'reportOptionalMemberAccess', '"x" is not a known attribute of "None"', undefined],
  ['a.py', 'reportReturnType', 'Type "str" is not assignable to return type "int"', 'doubt'],
  ['a.py', 'reportAttributeAccessIssue', 'Cannot access attribute "push" for class "list[int]"', 'doubt'],
  ['a.py', 'reportAttributeAccessIssue', 'Cannot access attribute "color" for class "TextIO"', undefined],
  ['a.ts', '2554', 'Expected 2 arguments, but got 1.', 'finding'],
  ['a.js', '2554', 'Expected 2 arguments, but got 1.', undefined],
  ['a.ts', '2307', "Cannot find module './gone' or its corresponding type declarations.", 'doubt'],
  ['a.ts', '2307', "Cannot find module './a.css' or its corresponding type declarations.", undefined],
  ['a.ts', '18048', "'x' is possibly 'undefined'.", 'doubt'],
  ['a.go', 'BrokenImport', 'could not import example.com/x', undefined],
  ['a.h', 'undeclared_var_use', "Use of undeclared identifier 'x'", 'doubt'],
])('in %s, %s (%s) is: %s', (path, code, message, level) => {
  expect(judge(path, [error(1, code, message)]).judged[0]?.level).toBe(level);
});

test('a missing package makes an undefined name a doubt, and a missing header silences the file', () => {
  const missing = error(1, 'reportMissingImports', 'Import "x" could not be resolved');
  const undefinedName = error(2, 'reportUndefinedVariable', '"y" is not defined');
  expect(judge('a.py', [missing, undefinedName]).judged).toMatchObject([{ line: 2, level: 'doubt' }]);
  const inC = [error(1, 'pp_file_not_found', "'x.h' file not found"), error(2, 'no_member', 'No member')];
  expect(judge('a.c', inC)).toEqual({ judged: [], isAccepted: false });
});

test('a message quotes neither a withheld file nor a constant of another file', () => {
  const mismatch = [error(1, '2322', `Type '"hunter2"' is not assignable to type '"b"'.`)];
  expect(judge('a.ts', mismatch).judged[0].message).toContain(`Type '"…"' is not assignable to type '"b"'.`);
  expect(judge('a.ts', mismatch, { text: 'hunter2', sendable: false }).judged[0].message).toBe(
    'typescript-language-server reports a new error here',
  );
});

test.each([
  ['with pytest.raises(TypeError):\n    f()\n', 0],
  ['try:\n    f()\nexcept TypeError:\n    pass\n', 0],
  ['try:\n    f()\nexcept OSError:\n    pass\n', 1],
])('an error that Python code provokes is not reported: %j', (text, reported) => {
  const missing = error(2, 'reportCallIssue', 'Argument missing for parameter "x"');
  expect(judge('a.py', [missing], { text }).judged).toHaveLength(reported);
});
