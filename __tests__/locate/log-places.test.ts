import { placesInLog } from '../../src/core/locate/log-places';
import { resolveMentions } from '../../src/core/locate/mentions';
import { queryOf } from '../../src/core/locate/query';

test.each([
  ['[ERROR] /ci/src/App.java:[706,12] cannot find symbol', 'src/App.java'],
  ['src/A.hs:(706,10)-(709,8): error:', 'src/A.hs'],
  ['/ci/src/a.js\r\n  706:3  error  Unexpected var  no-var\r\n', 'src/a.js'],
  ['app/[id]/page.tsx(706,3): error TS2322', 'app/[id]/page.tsx'],
  ['    at Page (/ci/app/(shop)/[[...slug]]/page.tsx:706:3)', 'app/(shop)/[[...slug]]/page.tsx'],
  ['src/routes/+page.ts:706:3', 'src/routes/+page.ts'],
  ['app/routes/users.$id.tsx:706', 'app/routes/users.$id.tsx'],
  ['  File "C:\\ci\\src\\größe.py", line 706, in f', 'src/größe.py'],
  ['\tat shop.App.main(App.java:706)', 'src/App.java'],
  ['PHP Fatal error: no in /ci/src/a.php on line 706', 'src/a.php'],
  ['   at A.B() in /ci/src/B.cs:line 706', 'src/B.cs'],
  ['e: /ci/src/A.kt: (706, 3): Unresolved reference', 'src/A.kt'],
  ['make: *** [Makefile:706: all] Error 1', 'Makefile'],
  ['修改src/模块/a.js:706和别的', 'src/模块/a.js'],
  ['failed [src/a.js:706]', 'src/a.js'],
])('finding reads the place in %j', (log, path) => {
  const found = resolveMentions(queryOf(log).mentions, [path, 'app/about/page.tsx', 'src/routes/page.ts']);
  expect(Array.from(found, ([own, { lines }]) => [own, lines])).toEqual([[path, [706]]]);
});

test('positions below a file name belong to the nearest one, and keep their message', () => {
  const log = 'a.js\n  1:2  error  One\n\nb.js\n  3:4  error  Two\nDone\n  5:6  elapsed\n';
  expect([...placesInLog(log)].filter(({ line }) => line)).toEqual([
    { path: 'a.js', line: 1, column: 2, row: 1, rest: 'error  One' },
    { path: 'b.js', line: 3, column: 4, row: 4, rest: 'error  Two' },
  ]);
});
