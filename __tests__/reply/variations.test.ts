import { block, diff, edit, envelope, fenced, outcomeOf, whole, type Outcome, type Tree } from './outcome';

type Case = [name: string, files: Tree, reply: string, expected: Outcome];

// The expected values are model-labelled.
function table(kind: string, cases: Case[]): void {
  describe(kind, () => {
    test.each(cases)('%s', async (_, files, reply, expected) =>
      expect(await outcomeOf(reply, files)).toEqual(expected),
    );
  });
}

const ONE = { 'a.py': 'x = 1\n' };
const TWO = { 'a.py': 'x = 1\n', 'b.py': 'y = 1\n' };
const CHANGED = { 'a.py': 'x = 2\n' };
const EDIT = edit('a.py', 'x = 1\n', 'x = 2\n');
const OVEN =
  'import time\n\n\ndef heat(t):\n    time.sleep(t)\n    return t\n\n\ndef cool(t):\n    fan(t)\n    return 0\n\n\ndef fan(t):\n    print(t)\n';
const KITCHEN = { 'src/oven.py': OVEN };
const HOTTER = OVEN.replace('return t', 'return t + 1');
const DOC = { 'doc.md': '# Doc\n' };
const BARE_NESTED = '# Doc\n\nBuild:\n\n```\nmake\n```\n\nTest:\n\n```\nmake check\n```\n';
const TWINS = { 'n.txt': 'a\nsame\nb\nsame\nc\n' };

// prettier-ignore
table('fences', [
  ['bare inner fences', DOC, whole('doc.md', BARE_NESTED, 'md'), { 'doc.md': BARE_NESTED }],
  ['bare inner fences, then another file', { ...DOC, ...ONE }, `${whole('doc.md', BARE_NESTED)}\n${whole('a.py', 'x = 2\n')}`, { 'doc.md': BARE_NESTED, ...CHANGED }],
  ['a longer outer fence', DOC, 'doc.md\n````\n# Doc\n```\n````\n', { 'doc.md': '# Doc\n```\n' }],
  ['tildes', DOC, 'doc.md\n~~~md\n# Doc\n```\nx\n```\n~~~\n', { 'doc.md': '# Doc\n```\nx\n```\n' }],
  ['a fence in a docstring', ONE, whole('a.py', 'def f():\n    """\n    ```\n    f()\n    ```\n    """\n'), { 'a.py': 'def f():\n    """\n    ```\n    f()\n    ```\n    """\n' }],
  ['fences in a string at the margin', ONE, whole('a.py', 'x = """Use:\n```\nf()\n```\n"""\n'), { 'a.py': 'x = """Use:\n```\nf()\n```\n"""\n' }],
  ['a document, then advice in a bare fence', DOC, `${whole('doc.md', '# Docs\n')}\nThen run:\n\n${fenced('make docs\n')}`, { 'doc.md': '# Docs\n' }],
  ['a block inside a list item', ONE, '1. `a.py`\n   ```python\n   if y:\n       x = 1\n   ```\n', { 'a.py': 'if y:\n    x = 1\n' }],
  ['a forgotten closing fence', TWO, 'a.py\n```py\nx = 2\n\nb.py\n```py\ny = 2\n```\n', 'refuse'],
  ['a forgotten closing fence, untagged', TWO, 'a.py\n```\nx = 2\n\nb.py\n```\ny = 2\n```\n', 'refuse'],
  ['cut off in a bare inner block', DOC, 'doc.md\n```md\n# Doc\n\n```\nmake ch', 'refuse'],
  ['cut off after a bare inner block', DOC, 'doc.md\n```md\n# Doc\nRun:\n```\nmake\n```\n\nThen', 'refuse'],
  ['cut off just inside a bare inner block', DOC, 'doc.md\n```md\n# Doc\n\nRun:\n\n```\n', 'refuse'],
  ['the whole reply in a fence', ONE, `\`\`\`\`markdown\n${EDIT}\`\`\`\`\n`, CHANGED],
  ['two files in one fence', TWO, fenced('# a.py\nx = 2\n\n# b.py\ny = 2\n', 'python'), 'refuse'],
  ['a document that shows a block', DOC, `doc.md\n\`\`\`\`\n# Doc\n\n${EDIT}\`\`\`\`\n`, { 'doc.md': `# Doc\n\n${EDIT}` }],
]);

// prettier-ignore
table('names', [
  ...['File: a.py', '**File:** `a.py`', '## 1. a.py (updated)', './a.py', '"a.py"', '--- a.py ---', '[a.py](a.py)', 'b/a.py', 'Here is the new `a.py`:', '📄 a.py'].map(
    (line): Case => [line, TWO, whole(line, 'x = 2\n'), CHANGED],
  ),
  ...['python a.py', 'python:a.py', 'py title="a.py"', 'a.py'].map((info): Case => [`fence info ${info}`, TWO, fenced('x = 2\n', info), CHANGED]),
  ['a comment on the first line', TWO, fenced('# a.py\nx = 2\n', 'python'), CHANGED],
  ['a comment the file already has', { 'a.py': '# a.py\nx = 1\n' }, fenced('# a.py\nx = 2\n'), { 'a.py': '# a.py\nx = 2\n' }],
  ['a comment that names a new file', ONE, fenced('// lib/n.js\nlet n;\n', 'js'), { 'lib/n.js': 'let n;\n' }],
  ['a sentence that creates a file', ONE, `Create \`lib/n.js\`:\n${fenced('let n;\n', 'js')}`, { 'lib/n.js': 'let n;\n' }],
  ['a heading, then a sentence', TWO, `### a.py\nThe value doubles.\n${fenced('x = 2\n')}`, CHANGED],
  ['a new name with spaces', ONE, whole('docs/my notes.md', 'hi\n'), { 'docs/my notes.md': 'hi\n' }],
  ['a new Makefile', ONE, whole('Makefile', 'all:\n\ttrue\n'), { Makefile: 'all:\n\ttrue\n' }],
  ['a new dotfile', ONE, whole('.gitignore', 'dist/a.js\n'), { '.gitignore': 'dist/a.js\n' }],
  ['escaped underscores', { 'p/__init__.py': 'v = 1\n' }, whole('p/\\_\\_init\\_\\_.py', 'v = 2\n'), { 'p/__init__.py': 'v = 2\n' }],
  ['a base name, edited', KITCHEN, edit('oven.py', '    return t\n', '    return t + 1\n'), { 'src/oven.py': HOTTER }],
  ['a base name, whole', KITCHEN, whole('oven.py', HOTTER), { 'src/oven.py': HOTTER }],
  ['a base name with other content', KITCHEN, whole('oven.py', 'z = 1\n'), 'refuse'],
  ['a base name of two files', { 'p/a.py': 'x = 1\n', 'q/a.py': 'x = 1\n' }, EDIT, 'refuse'],
  ['a made-up folder before a shown path', KITCHEN, whole('path/to/src/oven.py', HOTTER), { 'src/oven.py': HOTTER }],
  ...['../a.py', '/etc/a.py', '.git/config', 'C:\\a.py', 'x/../a.py'].map((path): Case => [`${path} is passed on`, ONE, whole(path, 'x = 2\n'), { [path]: 'x = 2\n' }]),
  ['no name, one file matches', TWO, fenced(block('x = 1\n', 'x = 2\n')), CHANGED],
  ['no name, plainly the only file', KITCHEN, fenced(HOTTER, 'python'), { 'src/oven.py': HOTTER }],
  ['no name, a part of the only file', KITCHEN, fenced('def heat(t):\n    time.sleep(t)\n    return t + 1\n', 'python'), { 'src/oven.py': HOTTER }],
  ['no name, beside a good block', TWO, `${EDIT}\nAnd:\n${fenced('y = 2\n', 'python')}`, 'refuse'],
  ['a name with unfenced code', { ...KITCHEN, ...ONE }, `src/oven.py\n${HOTTER}\n${EDIT}`, 'refuse'],
  ['a new name with unfenced code', ONE, `n.py\nz = 1\n\n${EDIT}`, 'refuse'],
  ['a script under a heading that may be its name', ONE, `${EDIT}# deploy\n${fenced('echo up\n', 'sh')}`, 'refuse'],
  ['a name and then nothing', TWO, `${EDIT}\nb.py\n`, 'refuse'],
  ['a closing list of files', TWO, `${EDIT}\nChanged:\n- a.py\n`, CHANGED],
  ['a path as a word of a sentence', ONE, `${EDIT}\nRun a.py\n${fenced('python a.py\n', 'sh')}`, CHANGED],
  ['output after the edit', ONE, `${EDIT}\nOutput:\n${fenced('2\n')}`, CHANGED],
  ['a usage sample after the edit', ONE, `${EDIT}\nExample usage:\n${fenced('import a\nprint(a.x)\n', 'python')}`, CHANGED],
  ['a quotation before the edit', TWO, `The bug in \`a.py\` is here:\n${fenced('x = 1\n', 'python')}\n${EDIT}`, CHANGED],
  ['a shell command that removes a file', TWO, `${EDIT}\n${fenced('git rm b.py\n', 'sh')}`, 'refuse'],
  ...['**Step 1: Add `lib/n.js`**', '**`lib/n.js`** — helpers', 'lib\\n.js'].map(
    (line): Case => [line, ONE, whole(line, 'let n;\n', 'js'), { 'lib/n.js': 'let n;\n' }],
  ),
  ['a heading for a new file, then a sentence about another', ONE, whole('### lib/n.js\n\nThis is started by `a.py`.', 'let n;\n', 'js'), 'refuse'],
  ['a call that looks like a path', ONE, whole('Add `console.log`:', 'console.log(1);\n', 'js'), 'refuse'],
  ['a title that looks like a path', ONE, whole('### Node.js\nThis is `a.py`:', 'let n;\n'), 'refuse'],
  ['a heading, then a sentence about another file', TWO, edit('### a.py\nTo match `b.py`:', 'x = 1\n', 'x = 2\n'), CHANGED],
  ['a heading and a sentence that both fit', { ...ONE, 'b.py': 'x = 1\n' }, edit('### a.py\nTo match `b.py`:', 'x = 1\n', 'x = 2\n'), 'refuse'],
  ['a name repeated as a label', ONE, whole('a.py', '# filepath: a.py\nx = 2\n'), CHANGED],
  ['a name repeated in a JSON file', { 'p.json': '{}\n' }, whole('p.json', '// p.json\n{ "a": 1 }\n'), { 'p.json': '{ "a": 1 }\n' }],
  ['a name repeated as a plain comment', ONE, whole('a.py', '# a.py\nx = 2\n'), 'refuse'],
  ['an announcement and then nothing', TWO, `${EDIT}\nNext, update \`b.py\`:\n`, 'refuse'],
  ['a commit message', ONE, `${EDIT}\nSuggested commit message:\n${fenced('Double x\n')}`, CHANGED],
  ['a folder tree', ONE, `Layout:\n${fenced('app/\n└── a.py\n')}\n${EDIT}`, CHANGED],
  ['a quoted error', ONE, `You saw\n${fenced('ValueError: x is odd\n')}\n${EDIT}`, CHANGED],
  ['how to run a script', { 'go.sh': 'echo 1\n' }, `${whole('go.sh', 'echo 2\n', 'sh')}\nRun \`go.sh\`:\n${fenced('sh go.sh\n', 'sh')}`, { 'go.sh': 'echo 2\n' }],
]);

// prettier-ignore
table('the prompt echoed', [
  ['bare tags', ONE, '<file path="a.py">\nx = 2\n</file>\n', CHANGED],
  ['tags in a fence', TWO, fenced('<file path="a.py">\nx = 2\n</file>\n<file path="b.py" read-only="true">\ny = 1\n</file>\n', 'xml'), CHANGED],
  ['tags under a name', ONE, whole('a.py', '<file path="a.py">\nx = 2\n</file>\n'), CHANGED],
  ['a fence in the tags', ONE, `<file path="a.py">\n${fenced('x = 2\n', 'py')}</file>\n`, CHANGED],
  ['a block in the tags', ONE, `<file path="a.py">\n${block('x = 1\n', 'x = 2\n')}</file>\n`, 'refuse'],
  ['a numbered tag', { 'f.xml': '<file>\n</file>\n' }, '<file-1 path="f.xml">\n<file>\nx\n</file>\n</file-1>\n', { 'f.xml': '<file>\nx\n</file>\n' }],
  ['a quoted path', { 'é "q".txt': 'a\n' }, '<file path="\\u00e9 \\"q\\".txt">\nb\n</file>', { 'é "q".txt': 'b\n' }],
  ['only the closing tag', ONE, whole('a.py', 'x = 2\n</file>\n'), 'refuse'],
  ['a tag in a replacement', ONE, edit('a.py', 'x = 1\n', 'x = 2\n</file>\n'), 'refuse'],
  ['tags in a created file', ONE, edit('n.py', '', '<file path="n.py">\nz = 1\n</file>\n'), 'refuse'],
  ['no closing tag', ONE, '<file path="a.py">\nx = 2\n', 'refuse'],
]);

// prettier-ignore
table('reasoning and empty answers', [
  ['only a closing tag', TWO, `${edit('b.py', 'y = 1\n', 'y = 9\n')}No.\n</think>\n${EDIT}`, CHANGED],
  ['nothing but a closing tag', ONE, '</think>', 'refuse'],
  ['an open fence in the reasoning', ONE, `<think>a.py\n\`\`\`py\nx = 9</think>${EDIT}`, CHANGED],
  ['an open fence before a lone closing tag', ONE, `a.py\n\`\`\`py\nx = 9\n</think>\nx = 2\n\`\`\`\n`, 'refuse'],
  ['reasoning that never ends', ONE, `<think>\n${EDIT}`, 'refuse'],
  ['reasoning that starts mid-line', ONE, `Well. <think>\n${EDIT}`, 'refuse'],
  ['another spelling', TWO, `<thinking>\n${whole('b.py', 'y = 9\n')}</thinking>\n${EDIT}`, CHANGED],
  ['reasoning between blocks', TWO, `${EDIT}<think>\n${whole('b.py', 'y = 9\n')}</think>\n`, CHANGED],
  ['reasoning that quotes its tag', TWO, `<think>I end with \`</think>\`.\n${whole('b.py', 'y = 9\n')}</think>\n${EDIT}`, CHANGED],
  ['tags on lines of a file', ONE, whole('p.txt', '<think>\nhm\n</think>\n'), { 'p.txt': '<think>\nhm\n</think>\n' }],
  ...['NO CHANGES', '**No changes.**\n', fenced('NO CHANGES\n'), '<think>hm</think>\nNO CHANGES'].map((reply): Case => [JSON.stringify(reply), ONE, reply, 'unchanged']),
  ['NO CHANGES under a name', TWO, `${EDIT}\n${whole('b.py', 'NO CHANGES\n')}`, CHANGED],
  ['a name and NO CHANGES', TWO, `b.py\nNO CHANGES\n\n${EDIT}`, CHANGED],
  ['the same text again', ONE, whole('a.py', 'x = 1\n'), 'unchanged'],
  ['an empty reply', ONE, '', 'refuse'],
]);

const HEAD = 'import time\n\n\ndef heat(t):\n    time.sleep(t)\n    return t + 1\n\n\n';
const TAIL = '\n\ndef fan(t):\n    print(t)\n';
const PLACEHOLDERS = [
  '# ...',
  '...',
  '# … other functions …',
  '# (rest of the file remains the same)',
  '# cool() is unchanged',
  '/* snip */',
  '<!-- existing content -->',
  '[... 3 lines omitted ...]',
  '# TODO: keep the existing cool function',
  '# same as before',
  '{/* ... */}',
  '# cool() stays as it is',
  '# 其余代码保持不变',
  '# cool() wie gehabt',
  '[...snip]',
  '# Rest of your code',
];

// prettier-ignore
table('placeholders and fragments', [
  ...PLACEHOLDERS.map((line): Case => [line, KITCHEN, whole('src/oven.py', `${HEAD}${line}${TAIL}`), 'refuse']),
  ['dots for a body', KITCHEN, whole('src/oven.py', `${HEAD}def cool(t): ...${TAIL}`), 'refuse'],
  ['a comment after pass', KITCHEN, whole('src/oven.py', `${HEAD}def cool(t):\n    pass  # unchanged${TAIL}`), 'refuse'],
  ['in a diff', KITCHEN, diff('src/oven.py', '@@\n def cool(t):\n-    fan(t)\n-    return 0\n+    # ... as before\n'), 'refuse'],
  ['in JSON lines', KITCHEN, `# src/oven.py\n${JSON.stringify(`${HEAD}# ...${TAIL}`.split('\n'))}`, 'refuse'],
  ['dots in SEARCH', KITCHEN, edit('src/oven.py', 'def cool(t):\n    ...\n', 'def chill(t):\n    ...\n'), 'refuse'],
  ['dots that lose nothing', KITCHEN, whole('src/oven.py', `# ...\n${HOTTER}`), { 'src/oven.py': `# ...\n${HOTTER}` }],
  ['dots the file had', { 'a.js': '// ... rest unchanged\nf(1);\n' }, whole('a.js', '// ... rest unchanged\nf(2);\n'), { 'a.js': '// ... rest unchanged\nf(2);\n' }],
  ['a real comment beside a changed line', ONE, whole('a.py', '# Existing users are left unchanged\nx = 2\n'), { 'a.py': '# Existing users are left unchanged\nx = 2\n' }],
  ['a real comment with dots', ONE, whole('a.py', '# wait for more...\nx = 2\n'), { 'a.py': '# wait for more...\nx = 2\n' }],
  ['spread syntax', { 'a.js': 'f(\n  a,\n);\n' }, whole('a.js', 'f(\n  ...rest\n);\n'), { 'a.js': 'f(\n  ...rest\n);\n' }],
  ['spread syntax that starts a line', { 'a.js': 'x =\n  a ??\n  b;\n' }, whole('a.js', 'x =\n  [...all].find(f);\n'), { 'a.js': 'x =\n  [...all].find(f);\n' }],
  ['a real comment on an extended line', KITCHEN, edit('src/oven.py', '    return t\n', '    # The input is left unchanged\n    return t + 1\n'), { 'src/oven.py': OVEN.replace('return t', '# The input is left unchanged\n    return t + 1') }],
  ['a comment that explains a removal', { 'a.js': 'f();\ng();\n' }, edit('a.js', 'f();\ng();\n', '// No longer needed\n'), { 'a.js': '// No longer needed\n' }],
  ['code commented out', { 'a.js': 'f();\ng();\n' }, edit('a.js', 'f();\ng();\n', '// f();\n// g();\n'), { 'a.js': '// f();\n// g();\n' }],
  ['beside a new line', KITCHEN, edit('src/oven.py', '    fan(t)\n    return 0\n', '    check(t)\n    # cooling as above\n'), 'refuse'],
  ['in italics', { 'd.md': '# D\n\nOne.\n\n## E\n\nTwo.\n' }, whole('d.md', '# D\n\nOne!\n\n_(remaining sections unchanged)_\n'), 'refuse'],
  ['under a made-up index line', KITCHEN, `diff --git a/src/oven.py b/src/oven.py\nindex 123..456 100644\n${diff('src/oven.py', '@@\n def cool(t):\n-    fan(t)\n-    return 0\n+    # existing code unchanged\n')}`, 'refuse'],
  ['announced as a part', { f: 'a\nb\nc\nd\n' }, `Update the top of the file:\n\n${whole('f', 'z\na\nb\nc\n')}`, 'refuse'],
  ['one function of three', KITCHEN, whole('src/oven.py', 'def cool(t):\n    fan(t)\n    return 1\n'), { 'src/oven.py': OVEN.replace('return 0', 'return 1') }],
  ['only the top', KITCHEN, whole('src/oven.py', HEAD), { 'src/oven.py': HOTTER }],
  ['only a new function', KITCHEN, whole('src/oven.py', 'def grill(t):\n    t += 1\n    t *= 2\n    yield t\n'), 'refuse'],
  ['all but the imports', KITCHEN, whole('src/oven.py', HOTTER.slice(14)), { 'src/oven.py': HOTTER }],
  ['a called function is missing', KITCHEN, whole('src/oven.py', HOTTER.replace(TAIL, '')), 'refuse'],
  ['an empty block', KITCHEN, whole('src/oven.py', ''), 'refuse'],
  ['a function removed', KITCHEN, whole('src/oven.py', OVEN.replace(/def cool[^]*0\n\n\n/, '')), { 'src/oven.py': OVEN.replace(/def cool[^]*0\n\n\n/, '') }],
  ['code moved to another file', KITCHEN, whole('src/oven.py', HEAD) + whole('src/air.py', OVEN.slice(OVEN.indexOf('def cool'))), { 'src/oven.py': HEAD, 'src/air.py': OVEN.slice(OVEN.indexOf('def cool')) }],
  ['a diff posing as a file', ONE, whole('a.py', '-x = 1\n+x = 2\n', 'python'), 'refuse'],
  ['the same file twice', ONE, whole('a.py', 'x = 2\n').repeat(2), CHANGED],
]);

// prettier-ignore
table('matching', [
  ['trailing space on context stays', { f: 'a  \nb\nc\t\nd\n' }, edit('f', 'a\nb\nc\nd\n', 'a\nB\nc\nD\n'), { f: 'a  \nB\nc\t\nD\n' }],
  ['exact beats indented', { f: '  a\na\n' }, edit('f', 'a\n', 'b\n'), { f: '  a\nb\n' }],
  ['two indented matches', { f: '  a\n    a\n' }, edit('f', 'a\n', 'b\n'), 'refuse'],
  ['overlapping matches', { f: 'a\na\na\n' }, edit('f', 'a\na\n', 'b\n'), 'refuse'],
  ['part of a line', { f: 'max_depth = 1\n' }, edit('f', 'depth = 1\n', 'depth = 2\n'), 'refuse'],
  ['tabs for spaces', { f: 'if a:\n    b\n' }, edit('f', '\tb\n', '\tif c:\n\t\tb\n'), { f: 'if a:\n    if c:\n        b\n' }],
  ['two spaces for tabs', { f: 'a\n\t\tb\n' }, edit('f', '    b\n', '    b\n      c\n'), { f: 'a\n\t\tb\n\t\t\tc\n' }],
  ['dedented, in a file of tabs', { f: 'a\n\tb\n' }, edit('f', 'b\n', 'b\n    c\n'), { f: 'a\n\tb\n\t\tc\n' }],
  ['half the indentation', { f: 'a\n    b\n' }, edit('f', 'a\n  b\n', 'a\n  b\n    c\n'), { f: 'a\n    b\n        c\n' }],
  ['too much indentation', { f: 'a\n  b\n' }, edit('f', '    a\n      b\n', '    a\n      c\n'), { f: 'a\n  c\n' }],
  ['flattened indentation', { f: 'if a:\n    b\n' }, edit('f', 'if a:\nb\n', 'if a:\nb\nc\n'), 'refuse'],
  ['only SEARCH dedented', { f: 'if a:\n    b\n' }, edit('f', 'b\n', '    c\n'), 'refuse'],
  ['a no-break space', { f: 'a\u00A0b\nc\n' }, edit('f', 'a b\nc\n', 'a b\nd\n'), { f: 'a\u00A0b\nd\n' }],
  ['a spare blank line', ONE, edit('a.py', '\nx = 1\n\n', '\nx = 2\n\n'), CHANGED],
  ['a block that builds on the last', ONE, EDIT + edit('a.py', 'x = 2\n', 'x = 3\n'), { 'a.py': 'x = 3\n' }],
  ['an added line beats an indented one', { f: 'a\n  b\n' }, edit('f', 'a\n', 'b\n') + edit('f', 'b\n', 'c\n'), { f: 'c\n  b\n' }],
  ['two dedented blocks, one after the other', { f: 'a\n  b\n' }, edit('f', 'b\n', 'c\n') + edit('f', 'c\n', 'd\n'), { f: 'a\n  d\n' }],
  ['two insertions after one line', { f: 'a\n' }, edit('f', 'a\n', 'a\nb\n') + edit('f', 'a\n', 'a\nc\n'), { f: 'a\nc\nb\n' }],
  ['blocks that swap two lines', { f: 'a\nb\n' }, edit('f', 'a\n', 'b\n') + edit('f', 'b\n', 'a\n'), { f: 'b\na\n' }],
  ['a match made unique by the last block', TWINS, edit('n.txt', 'a\nsame\n', 'a\n1\n') + edit('n.txt', 'same\n', '2\n'), { 'n.txt': 'a\n1\nb\n2\nc\n' }],
  ['blocks that share context', { f: 'a\nb\nc\n' }, edit('f', 'a\nb\n', 'A\nb\n') + edit('f', 'b\nc\n', 'b\nC\n'), { f: 'A\nb\nC\n' }],
  ['rival blocks', { f: 'a\n  a\n' }, edit('f', 'a\n', 'b\n') + edit('f', 'a\n', 'c\n'), 'refuse'],
  ['a repeated block', ONE, EDIT + EDIT, CHANGED],
  ['an empty SEARCH on a full file', ONE, edit('a.py', '', 'y = 1\n'), 'refuse'],
  ['an empty SEARCH on an empty file', { f: '' }, edit('f', '', 'a\n'), { f: 'a\n' }],
  ['a file that was not shown', ONE, edit('z.py', 'x = 1\n', 'x = 2\n'), 'refuse'],
  ['markers of dashes and pluses', ONE, whole('a.py', '------- SEARCH\nx = 1\n=======\nx = 2\n+++++++ REPLACE\n'), CHANGED],
  ['a last marker without its word', ONE, EDIT.replace(' REPLACE', ''), CHANGED],
  ['no divider', ONE, whole('a.py', '<<<<<<< SEARCH\nx = 1\n>>>>>>> REPLACE\n'), 'refuse'],
  ['no opening marker', TWO, `${EDIT}b.py\ny = 1\n=======\ny = 2\n>>>>>>> REPLACE\n`, 'refuse'],
  ['a merge conflict resolved', { f: '<<<<<<< HEAD\na\n=======\nb\n>>>>>>> topic\n' }, edit('f', '<<<<<<< HEAD\na\n=======\nb\n>>>>>>> topic\n', 'a\n'), { f: 'a\n' }],
  ['a new underlined heading', { 'i.rst': 'Text.\n' }, edit('i.rst', 'Text.\n', 'Text.\n\nLicence\n=======\n\nMIT\n'), { 'i.rst': 'Text.\n\nLicence\n=======\n\nMIT\n' }],
  ['two candidates in a document', DOC, edit('doc.md', '# Doc\n', '# Notes\n=======\n# Guide\n'), 'refuse'],
  ['a NUL', ONE, whole('a.py', 'x = "\0"\n'), 'refuse'],
  ['a lone surrogate', ONE, '# a.py\n["x = \\ud800"]', 'refuse'],
]);

// prettier-ignore
table('line endings', [
  ['mixed, edited', { f: 'a\r\nb\nc\r\n' }, edit('f', 'a\nb\nc\n', 'a\nB\nc\n'), { f: 'a\r\nB\nc\r\n' }],
  ['mixed, whole', { f: 'a\r\nb\nc\r\nd\n' }, whole('f', 'A\nb\nc\nD\n'), { f: 'A\r\nb\nc\r\nD\n' }],
  ['a BOM and a new first line', { f: '\uFEFFa\n' }, edit('f', 'a\n', 'z\na\n'), { f: '\uFEFFz\na\n' }],
  ['an LF diff of a CRLF file', { f: '\uFEFFa\r\nb\r\n' }, diff('f', '@@ -1,2 +1,2 @@\n-a\n+c\n b\n'), { f: '\uFEFFc\r\nb\r\n' }],
  ['no final newline, whole', { f: 'a' }, whole('f', 'a\nb\n'), { f: 'a\nb' }],
  ['no final newline, last line removed', { f: 'a\r\nb' }, edit('f', 'b\n', ''), { f: 'a' }],
  ['a diff adds the final newline', { f: 'a' }, diff('f', '@@ -1 +1 @@\n-a\n\\ No newline at end of file\n+a\n'), { f: 'a\n' }],
  ['a stray CR in a diff', { f: 'a\n' }, `Here:\n${diff('f', '@@ -1 +1 @@\n-a\n+b\n').replaceAll('\n', '\r\n')}`, { f: 'b\n' }],
  ['form feeds and separators', { f: 'a\f\u2028b\nc\n' }, edit('f', 'c\n', 'd\n'), { f: 'a\f\u2028b\nd\n' }],
]);

// prettier-ignore
table('JSON lines', [
  ['two files without fences', TWO, '# a.py\n["x = 2"]\n\n# b.py\n[\n  "y = 2"\n]\n', { ...CHANGED, 'b.py': 'y = 2\n' }],
  ['two files in one fence', TWO, fenced('# a.py\n["x = 2"]\n# b.py\n["y = 2"]\n', 'json'), { ...CHANGED, 'b.py': 'y = 2\n' }],
  ['the lines of a JSON file', { 'p.json': '{}\n' }, '# p.json\n["{", "  \\"a\\": 1", "}"]', { 'p.json': '{\n  "a": 1\n}\n' }],
  ['the lines of a JSON array', { 'p.json': '["a"]\n' }, '# p.json\n["[\\"b\\"]"]', { 'p.json': '["b"]\n' }],
  ['a JSON array of mixed values', ONE, whole('p.json', '["a", 1]\n', 'json'), { 'p.json': '["a", 1]\n' }],
  ['a missing comma', ONE, '# a.py\n["x = 2"\n"y"]', 'refuse'],
  ['an unescaped quote', ONE, '# a.py\n["x = "2""]', 'refuse'],
  ['a value that is no string', ONE, whole('# a.py', '[\n  1,\n  "x = 2"\n]\n', 'json'), 'refuse'],
  ['an escape that reads two ways', ONE, '# a.py\n["x = r\'\\b\\d\'"]', 'refuse'],
  ['an empty array', ONE, '# n.py\n[]', { 'n.py': '' }],
  ['an INI section', { 'c.ini': '[a]\n' }, whole('c.ini', '[b]\n'), { 'c.ini': '[b]\n' }],
]);

// prettier-ignore
table('diffs and envelopes', [
  ['a number that points at one match', TWINS, diff('n.txt', '@@ -4 +4 @@\n-same\n+2\n'), { 'n.txt': 'a\nsame\nb\n2\nc\n' }],
  ['a number near one match', TWINS, diff('n.txt', '@@ -5 +5 @@\n-same\n+2\n'), 'refuse'],
  ['a number among wrong ones', TWINS, diff('n.txt', '@@ -4 +4 @@\n-same\n+2\n@@ -9 +9 @@\n-c\n+C\n'), 'refuse'],
  ['no numbers', ONE, fenced(diff('a.py', '@@ ... @@\n-x = 1\n+x = 2\n'), 'diff'), CHANGED],
  ['no headers', TWO, whole('a.py', '-x = 1\n+x = 2\n', 'diff'), CHANGED],
  ['no prefixes', ONE, '--- a.py\t2024-01-01\n+++ a.py\t2024-01-02\n@@ -1 +1 @@\n-x = 1\n+x = 2\n', CHANGED],
  ['a folder named a', { 'a/f': '1\n', f: '1\n' }, diff('a/f', '@@ -1 +1 @@\n-1\n+2\n'), { 'a/f': '2\n' }],
  ['a folder named b, no prefixes', ONE, '--- /dev/null\n+++ b/b/f\n@@ -0,0 +1 @@\n+1\n', { 'b/f': '1\n' }],
  ['counts too low', { f: 'a\nb\nc\n' }, diff('f', '@@ -1 +1 @@\n-a\n+A\n b\n-c\n+C\n'), { f: 'A\nb\nC\n' }],
  ['context without its space', { f: 'a\nb\nc\n' }, diff('f', '@@ -1 +1 @@\n-a\n+A\nb\n-c\n+C\n'), { f: 'A\nb\nC\n' }],
  ['a list after a bare diff', ONE, `${diff('a.py', '@@ -1 +1 @@\n-x = 1\n+x = 2\n')}\n- doubled x\n`, CHANGED],
  ['a list after a bare diff with no counts', ONE, `${diff('a.py', '@@\n-x = 1\n+x = 2\n')}\n- Doubled x\n`, CHANGED],
  ['removed lines that look like a list', { f: 'a\n\n Old text\n' }, diff('f', '@@\n-a\n+b\n\n- Old text\n'), { f: 'b\n\n' }],
  ['Windows separators', ONE, '--- a\\a.py\n+++ b\\a.py\n@@ -1 +1 @@\n-x = 1\n+x = 2\n', CHANGED],
  ['a space after each sign', { f: 'if a:\n    b\n' }, diff('f', '@@\n if a:\n-     b\n+     c\n'), 'refuse'],
  ['a heading in place of numbers', TWINS, diff('n.txt', '@@ b\n-same\n+2\n'), { 'n.txt': 'a\nsame\nb\n2\nc\n' }],
  ['diff headers in an envelope', ONE, envelope(`*** Update File: a.py\n${diff('a.py', '@@\n-x = 1\n+x = 2\n')}`), CHANGED],
  ['content that looks like a header', { f: '-- a\nb\n' }, diff('f', '@@ -1 +1 @@\n--- a\n+++ z\n@@ -2 +2 @@\n-b\n+c\n'), { f: '++ z\nc\n' }],
  ['added lines with no context', TWINS, diff('n.txt', '@@ @@\n+d\n'), 'refuse'],
  ['a whole file as an insertion', ONE, diff('a.py', '@@ -0,0 +1 @@\n+x = 2\n'), 'refuse'],
  ['a bare diff cut in a hunk', TWINS, diff('n.txt', '@@ -1,3 +1,3 @@\n a\n-same\n'), 'refuse'],
  ['a bare diff cut in its last line', ONE, diff('a.py', '@@ -1 +1 @@\n-x = 1\n+x = max(1,'), 'refuse'],
  ['a bare diff with no counts, cut in a line', ONE, diff('a.py', '@@\n-x = 1\n+x ='), 'refuse'],
  ['counts past the end of the file', TWINS, diff('n.txt', '@@ -1,7 +1,9 @@\n a\n+z\n same\n'), { 'n.txt': 'a\nz\nsame\nb\nsame\nc\n' }],
  ['a diff under a file name of its own', ONE, whole('fix.patch', diff('a.py', '@@ -1 +1 @@\n-x = 1\n+x = 2\n'), 'diff'), 'refuse'],
  ['a patch for another project', ONE, whole('fix.patch', diff('z', '@@ -1 +1 @@\n-1\n+2\n'), 'diff'), { 'fix.patch': diff('z', '@@ -1 +1 @@\n-1\n+2\n') }],
  ['a bare creation cut short', ONE, '--- /dev/null\n+++ b/n\n@@ -0,0 +1,3 @@\n+1\n+2\n', 'refuse'],
  ['a hunk that changes nothing', TWO, `${EDIT}${fenced(diff('b.py', '@@ -1 +1 @@\n y = 2\n'), 'diff')}`, 'refuse'],
  ['a deletion of other lines', ONE, '--- a/a.py\n+++ /dev/null\n@@ -1 +0,0 @@\n-z = 1\n', 'refuse'],
  ['a symlink', ONE, 'diff --git a/l b/l\nnew file mode 120000\n--- /dev/null\n+++ b/l\n@@ -0,0 +1 @@\n+a.py\n', 'refuse'],
  ['a binary patch', ONE, `${EDIT}diff --git a/i b/i\nindex 1..2 100644\nBinary files a/i and b/i differ\n`, 'refuse'],
  ['an anchor picks its own body', { f: 'def a():\n  x\ndef b():\n  x\n' }, envelope('*** Update File: f\n@@ def a():\n-  x\n+  y\n'), { f: 'def a():\n  y\ndef b():\n  x\n' }],
  ['an anchor over two matches', { f: 'def a():\n  x\n  x\n' }, envelope('*** Update File: f\n@@ def a():\n-  x\n+  y\n'), 'refuse'],
  ['an absent anchor', ONE, envelope('*** Update File: a.py\n@@ class Z:\n-x = 1\n+x = 2\n'), 'refuse'],
  ['End of File', { f: 'a\nb\na\n' }, envelope('*** Update File: f\n@@\n a\n+c\n*** End of File\n'), { f: 'a\nb\na\nc\n' }],
  ['an added file with a bare line', ONE, envelope('*** Add File: n\n+a\nb\n'), 'refuse'],
  ['an unknown section', ONE, envelope('*** Edit File: a.py\n-x = 1\n+x = 2\n'), 'refuse'],
  ['all five formats', { ...TWO, c: '1\n', d: '1\n', e: '1\n' }, `${EDIT}# b.py\n["2"]\n${whole('c', '2\n')}${diff('d', '@@ -1 +1 @@\n-1\n+2\n')}${envelope('*** Update File: e\n-1\n+2\n')}`, { ...CHANGED, 'b.py': '2\n', c: '2\n', d: '2\n', e: '2\n' }],
]);

const RENAME = '*** Rename File: a.py -> c.py\n';
const RENAMED = { 'a.py': null, 'c.py': 'x = 2\n' };

// prettier-ignore
table('deleting and renaming', [
  ['a deletion', TWO, `${EDIT}*** Delete File: b.py\n`, { ...CHANGED, 'b.py': null }],
  ['a deletion in a fence', TWO, fenced('*** Delete File: b.py\n'), { 'b.py': null }],
  ['a deletion after a bare diff', TWO, `${diff('a.py', '@@ -1 +1 @@\n-x = 1\n+x = 2\n')}*** Delete File: b.py`, { ...CHANGED, 'b.py': null }],
  ['a deletion of a file not shown', ONE, '*** Delete File: ../z\n', { '../z': null }],
  ['a deletion inside a whole file', TWO, whole('a.py', 'x = 2\n*** Delete File: b.py\n'), 'refuse'],
  ['a deletion and an edit', ONE, `${EDIT}*** Delete File: a.py\n`, 'refuse'],
  ['a rename', ONE, RENAME, { 'a.py': null, 'c.py': 'x = 1\n' }],
  ['a rename and an edit of the old path', ONE, EDIT + RENAME, RENAMED],
  ['a rename and an edit of the new path', ONE, RENAME + edit('c.py', 'x = 1\n', 'x = 2\n'), RENAMED],
  ['a rename and a whole file', ONE, whole('c.py', 'x = 2\n') + RENAME, RENAMED],
  ['a rename and a needless deletion', ONE, `${RENAME}${EDIT}*** Delete File: a.py\n`, RENAMED],
  ['a rename on to a shown file', TWO, '*** Rename File: a.py -> b.py\n', 'refuse'],
  ['a rename of a file not shown', ONE, '*** Rename File: z.py -> c.py\n', 'refuse'],
  ['a rename with one path', ONE, '*** Rename File: a.py\n', 'refuse'],
  ['two names swapped', TWO, '*** Rename File: a.py -> b.py\n*** Rename File: b.py -> a.py\n', { 'a.py': 'y = 1\n', 'b.py': 'x = 1\n' }],
]);
