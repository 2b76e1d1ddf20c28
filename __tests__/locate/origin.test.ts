import { looksGenerated, originFinder, outputFoldersOf } from '../../src/core/locate/origin';
import { suspectChange } from '../../src/flows/locate/suspects';

const LISTED = ['web/a.ts', 'web/b.js.map', 'src/shop/cart.py', 'fast.pyx', 'site.scss'];

test.each([
  ['pkg/lib/gate.js', 'generated'],
  ['pkg/lib/gate.rb', 'source'],
  ['web/a.js', 'generated'],
  ['web/a.d.ts', 'generated'],
  ['web/b.js', 'generated'],
  ['web/c.js', 'source'],
  ['fast.c', 'generated'],
  ['site.css', 'generated'],
  ['build/lib/shop/cart.py', 'generated'],
  ['src/build/plan.py', 'source'],
  ['src/pip/_vendor/six.py', 'vendored'],
  ['src/pods/list.go', 'source'],
])('%s is %s', (path, origin) => {
  const text = '{ // "outDir": "../web"\n"compilerOptions": { "outDir": "./lib/", "declarationDir": ".", } }';
  expect(originFinder(LISTED, outputFoldersOf({ path: 'pkg/tsconfig.json', text }))(path)).toBe(origin);
});

test('an attribute overrules the path', () => {
  const originOf = originFinder([], []);
  expect([originOf('vendor/a.go', { vendored: false }), originOf('a.go', { vendored: true })]).toEqual([
    'source',
    'vendored',
  ]);
});

test('a link to a source map marks compiled output only at its end', () => {
  const link = '\n//# sourceMappingURL=a.js.map\n';
  expect([`f();${link}`, `f(\`${link}\`);`].map((text) => looksGenerated('a.js', text))).toEqual([true, false]);
});

test('of the last change, only lines that are shown anyway are quoted', () => {
  const file = { path: 'a.py', text: 'a\nb\nc\n', ranges: [[1, 2]] };
  expect(suspectChange([{ path: 'a.py', line: 2, added: ['b\n', 'c\n'] }], [file])[0].text).toBe('b\n');
});
