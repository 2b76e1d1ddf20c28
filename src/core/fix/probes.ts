// Puts coverage probes into Python and JavaScript source, so that any check command records which lines it ran.
import { rangeOf, type LanguageName, type SyntaxNode } from '../syntax/language';
import type { LineRange } from '../text/lines';

export interface Instrumented {
  text: string;
  /** The lines that each probe stands for, by its number less the first. An inner region follows its outer one. */
  regions: LineRange[];
}

/** From this many hits on, a probe also records how long it is since any line was reached for the first time. */
export const HOT_HITS = 1024;

// Both runtimes append `PID T NAME` when the current test changes, and `PID PROBE HITS [SECONDS]` when a probe's hits
// in that test reach a power of two. So no exit hook is needed, and a run that is killed still leaves its record.
const pythonRuntime = (file: string): string => `exec(r'''
import builtins, os, time
def start(write=os.write, pid=os.getpid, clock=time.monotonic, variable=os.environ.get):
    out, hits, state = os.open(r"${file}", os.O_WRONLY | os.O_APPEND | os.O_CREAT), {}, ["", 0]
    def record(text):
        try: write(out, ("%d %s\\n" % (pid(), text)).encode("utf-8", "replace"))
        except OSError: pass
    def probe(number):
        test = variable("PYTEST_CURRENT_TEST", "")
        if test != state[0]:
            state[0] = test
            hits.clear()
            record("T " + test.rpartition(" (")[0].replace("\\n", " "))
        count = hits[number] = hits.get(number, 0) + 1
        if count & (count - 1): return
        if count == 1: state[1] = clock()
        if count >= ${HOT_HITS}: record("%d %d %.1f" % (number, count, clock() - state[1]))
        elif count == 1 or not test: record("%d %d" % (number, count))
    return probe
if not hasattr(builtins, "_git_agent_probe"): builtins._git_agent_probe = start()
''', {})
`;

/** A declaration is hoisted, so it can stand last, clear of directives and imports. */
const scriptRuntime = (file: string): string => `
function _gitAgentProbe(number) {
  try {
    var all = globalThis, state = all._gitAgentProbes;
    if (!state) {
      var fs = process.getBuiltinModule ? process.getBuiltinModule('fs') : require('fs');
      state = { write: fs.writeSync, out: fs.openSync("${file}", 'a'), test: '', hits: [], since: 0 };
      Object.defineProperty(all, '_gitAgentProbes', { value: state });
    }
    var jest = all[Symbol.for('$$jest-matchers-object')], vitest = all.__vitest_worker__, text = '';
    var test = (vitest ? vitest.current && vitest.current.name : jest && jest.state.currentTestName) || '';
    if (test !== state.test) {
      state.test = test;
      state.hits = [];
      state.write(state.out, process.pid + ' T ' + test.replace(/\\n/g, ' ') + '\\n');
    }
    var count = (state.hits[number] = (state.hits[number] || 0) + 1);
    if (count & (count - 1)) return;
    if (count === 1) state.since = process.uptime();
    if (count >= ${HOT_HITS}) text = ' ' + (process.uptime() - state.since).toFixed(1);
    if (text || count === 1 || !test) state.write(state.out, process.pid + ' ' + number + ' ' + count + text + '\\n');
  } catch (_) {}
}
`;

/** A check often lints before it tests, and would stop at the probes. */
const PYTHON_HEADER = '# type: ignore\n# flake8: noqa\n# fmt: off\n';
const SCRIPT_HEADER = '// @ts-nocheck\n/* eslint-disable */\n';

export const takesProbes = (language: LanguageName | undefined): boolean =>
  language === 'python' || language === 'javascript' || language === 'typescript';

/** Docstrings and directives must stay first, and a `case` is no statement. */
const isPreamble = ({ type, namedChildren }: SyntaxNode): boolean =>
  /comment|case_clause|future_import/.test(type) ||
  (type === 'expression_statement' && namedChildren.length === 1 && /string$/.test(namedChildren[0]?.type ?? ''));

const BRANCHES = /^(if|for|for_in|while|do|try|with|match|switch)_statement$/;

/** The statements of a block, cut after each one that may leave it. */
function straightRuns(block: SyntaxNode): SyntaxNode[][] {
  const statements = block.type.startsWith('switch_') ? block.childrenForFieldName('body') : block.namedChildren;
  const runs: SyntaxNode[][] = [[]];
  for (const statement of statements.filter((node) => !isPreamble(node))) {
    runs.at(-1)?.push(statement);
    if (BRANCHES.test(statement.type)) runs.push([]);
  }
  return runs;
}

const HOLDS_DECLARATIONS = /^(class_definition|internal_module|module|ambient_declaration)$/;

/** `text` is what was parsed. The probes are numbered from `firstProbe`, and append to `file`. */
export function instrument(
  root: SyntaxNode,
  language: LanguageName,
  text: string,
  { firstProbe, file }: { firstProbe: number; file: string },
): Instrumented {
  const isPython = language === 'python';
  const regions: LineRange[] = [];
  const insertions: [index: number, text: string][] = [];
  const probeFor = (first: SyntaxNode, last: SyntaxNode): string => {
    regions.push([rangeOf(first)[0], rangeOf(last)[1]]);
    return `${isPython ? '_git_agent_probe' : '_gitAgentProbe'}(${firstProbe + regions.length - 1})`;
  };

  const types = isPython ? ['block'] : ['statement_block', 'switch_case', 'switch_default', 'arrow_function'];
  for (const block of root.descendantsOfType(types)) {
    if (block.type === 'arrow_function') {
      const body = block.childForFieldName('body');
      if (body && body.type !== 'statement_block')
        insertions.push([body.startIndex, `(${probeFor(body, body)}, `], [body.endIndex, ')']);
    } else if (!HOLDS_DECLARATIONS.test(block.parent?.type ?? '')) {
      for (const run of straightRuns(block)) {
        const [first, last] = [run[0], run.at(-1)];
        if (!first || !last) continue;
        const indent = text.slice(first.startIndex - first.startPosition.column, first.startIndex);
        const separator = isPython && indent.trim() === '' ? `\n${indent}` : '; ';
        insertions.push([first.startIndex, probeFor(first, last) + separator]);
      }
    }
  }
  const start = text.startsWith('#!') ? text.indexOf('\n') + 1 : 0;
  insertions.unshift([start, isPython ? PYTHON_HEADER : SCRIPT_HEADER]);
  if (isPython)
    insertions.push([root.namedChildren.find((node) => !isPreamble(node))?.startIndex ?? start, pythonRuntime(file)]);
  else insertions.push([text.length, scriptRuntime(file)]);

  insertions.sort((a, b) => a[0] - b[0]);
  const pieces = insertions.map(([index, added], at) => added + text.slice(index, insertions[at + 1]?.[0]));
  return { text: text.slice(0, start) + pieces.join(''), regions };
}
