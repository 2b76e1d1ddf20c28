import { combineResults } from '../../src/core/evaluate/combine';
import { chunksOf, commentsIn } from '../../src/core/evaluate/comments';
import { formatForGitHub } from '../../src/core/evaluate/github';
import { EMPTY_REPORT, formatReport } from '../../src/core/evaluate/report';
import { select } from '../../src/core/evaluate/select';
import { numbered } from '../helpers/state';

const at = (path, line, rest = {}) => ({ path, line, message: 'wrong', ...rest });
const places = (annotations) => annotations.map(({ gate, path, line }) => `${gate} ${path}:${line}`);

test('one fault that two gates see is reported once', () => {
  const { findings, doubts } = combineResults([
    ['names', { findings: [at('b.py', 3)], doubts: [at('a.py', 1)] }],
    ['diagnostics', { findings: [at('b.py', 3), at('a.py', 1)], doubts: [at('b.py', 3), at('b.py', 4)] }],
  ]);
  expect([places(findings), places(doubts)]).toEqual([['diagnostics a.py:1', 'names b.py:3'], ['diagnostics b.py:4']]);
});

test('a language server overrules a grammar, but nothing that is certain', () => {
  const syntax = { findings: [at('a.ts', 1, { tentative: true }), at('b.ts', 1, { tentative: true }), at('c.ts', 1)] };
  const { findings, tentative } = combineResults([
    ['syntax', syntax],
    ['diagnostics', { accepted: ['a.ts', 'c.ts'] }],
  ]);
  expect([places(tentative), places(findings)]).toEqual([['syntax b.ts:1'], ['syntax c.ts:1']]);
});

test('what depends on a file that may still change waits', () => {
  const findings = [at('later.py', 1), at('a.py', 1, { related: ['later.py'] }), at('a.py', 2)];
  const verdict = combineResults([['names', { findings }]], (path) => path === 'later.py');
  expect(places(verdict.findings)).toEqual(['names a.py:2']);
});

test('selection prefers an accepted candidate with few doubts, then one that only failed its check', () => {
  const evaluated = (report) => ({ kind: 'evaluated', report: { ...EMPTY_REPORT, ...report } });
  const [clean, doubted] = [evaluated({}), evaluated({ doubts: [at('a', 1)] })];
  const [failed, faulty] = [evaluated({ check: { passed: false } }), evaluated({ findings: [at('a', 1)] })];
  const unusable = { kind: 'unusable', problems: [] };
  expect(select([doubted, clean, failed])).toBe(clean);
  expect(select([doubted, failed])).toBe(doubted);
  expect(select([failed, faulty, unusable])).toBe(failed);
  expect(select([faulty, unusable])).toBe(unusable);
});

test('no path or message can start a line of its own', () => {
  const report = {
    ...EMPTY_REPORT,
    doubts: [{ gate: 'names', path: 'a,b:\n.py', line: 2, message: '9%\n::error::x' }],
  };
  expect(formatForGitHub(report)).toEqual([
    '::warning file=a%2Cb%3A%0A.py,line=2,title=git agent (names)::9%25%0A::error::x',
  ]);
  expect(formatReport(report)).toEqual(['"a,b:\\012.py":2: warning: 9% ::error::x', 'unchecked: no check ran']);
});

test("a model's comment counts only on a line that the change holds", () => {
  const diff = { path: 'a.txt', before: numbered(40), after: numbered(40, { 5: 'new' }).replace('line 30\n', '') };
  const [chunk] = chunksOf(diff, 1000);
  expect(chunk.lines).toEqual([5, 30]);
  const { comments, stray } = commentsIn('LINE 5: off by one\n- **Line 30**: a case is lost\nLINE 6: fine', chunk);
  expect([places(comments), stray]).toEqual([['model a.txt:5', 'model a.txt:30'], 1]);
});

test('a change larger than one request is cut into chunks that hold all of its lines', () => {
  const chunks = chunksOf({ path: 'a.txt', after: numbered(100) }, 300);
  expect(chunks.length).toBeGreaterThan(3);
  expect(chunks.flatMap(({ lines }) => lines)).toEqual(Array.from({ length: 100 }, (_, index) => index + 1));
});
