// Asks a test runner for its machine-readable report, and for only some of its tests.
import { baseName } from '../text/paths';
import { shellWord } from '../text/quoting';
import { isPlainStep, stepsOfCommand, wordsOfStep } from './command';
import type { TestRunner, TestCase } from './result';

/** Past this, choosing tests saves little, and the command line grows long. */
const MOST_CHOSEN = 50;

/** Words that only start the next word. */
const LAUNCHER = /^(npx|pnpx|bunx|pnpm|yarn|exec|uv|poetry|pdm|run|cross-env|env|python[\d.]*|-[\w-]+|\w+=.*)$/;

function runnerOf(words: readonly string[]): TestRunner | undefined {
  const [program = '', ...rest] = words.slice(words.findIndex((word) => !LAUNCHER.test(baseName(word))));
  const name = baseName(program);
  if (name === 'jest' || name === 'vitest' || name === 'mocha' || name === 'unittest') return name;
  if (name === 'go' || name === 'cargo') return rest[0] === 'test' ? name : undefined;
  if (name === 'node') return rest.includes('--test') ? name : undefined;
  return name === 'mvn' || name === 'mvnw' ? 'junit' : undefined;
}

const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
const anyOf = (names: readonly string[]): string => `(${[...new Set(names)].map(literal).join('|')})`;
/** Without the parameters of one case, or the name of a subtest. */
const functionOf = ({ name }: TestCase): string => /^\w*/.exec(name)?.[0] ?? '';

/** Undefined where the command has its own choice of tests, or these cannot be named. */
function choosingArguments(runner: TestRunner, tests: readonly TestCase[], given: string): string[] | undefined {
  const names = tests.map(({ name }) => name);
  if (/ (-[tkgf]|-run|-Dtest|--(testNamePattern|test-name-pattern|f?grep))\b/.test(given)) return undefined;
  switch (runner) {
    case 'jest':
    case 'vitest':
      return ['-t', `${anyOf(names)}$`];
    case 'mocha':
      return ['--grep', `${anyOf(names)}$`];
    case 'node':
      return [`--test-name-pattern=^${anyOf(names)}$`];
    case 'go':
      return ['-run', `^${anyOf(tests.map(functionOf))}$`];
    case 'cargo':
      return names.some((name) => name.includes(' '))
        ? undefined
        : [...(/ --( |$)/.test(given) ? [] : ['--']), ...names];
    case 'junit':
      return [
        `-Dtest=${tests.map((test) => `${test.suite}#${functionOf(test)}`).join()}`,
        '-Dsurefire.failIfNoSpecifiedTests=false',
      ];
    default:
      return tests.some(({ suite }) => suite.startsWith('unittest.'))
        ? undefined
        : names.flatMap((name) => ['-k', name]);
  }
}

function reportingArguments(runner: TestRunner, folder: string, given: string): string[] {
  if (/ --?(json|outputFile|reporter)/.test(given)) return [];
  if (runner === 'jest') return ['--json', `--outputFile=${folder}/jest.json`];
  if (runner === 'vitest') return ['--reporter=default', '--reporter=json', `--outputFile.json=${folder}/vitest.json`];
  return runner === 'go' ? ['-json'] : [];
}

export interface RunnerRequest {
  /** Where report files go. */
  folder: string;
  /** Those of the root's package.json. */
  scripts: Readonly<Record<string, string>>;
  only?: readonly TestCase[];
}

export interface RunnerCommand {
  command: string;
  /** For PYTEST_ADDOPTS, which reaches pytest through make, tox and scripts too. */
  pytestOptions: string;
  narrowed: boolean;
}

const SCRIPT_CALL = /^(npm|pnpm|yarn) (?:run )?([\w:-]+)(?: --silent| -s)?$/;
/** These take their options ahead of the files or packages. */
const OPTIONS_AFTER: Partial<Record<TestRunner, RegExp>> = { go: /\bgo test(?= |$)/, node: / --test(?= |$)/ };

/** Changes only the command's last step, and only where that plainly is a runner or a package script that ends in one. */
function withArguments(command: string, { folder, scripts, only = [] }: RunnerRequest): [string, boolean] {
  const step = stepsOfCommand(command).at(-1) ?? '';
  const [, manager, script = ''] = (/\bcd\b/.test(command) ? null : SCRIPT_CALL.exec(step.trim())) ?? [];
  const inScript = Object.hasOwn(scripts, script) ? stepsOfCommand(scripts[script] ?? '').at(-1) : undefined;
  const given = inScript ?? step;
  const runner = isPlainStep(given) ? runnerOf(wordsOfStep(given)) : undefined;
  const anchor = runner && OPTIONS_AFTER[runner];
  if (!runner || (anchor && (inScript || !anchor.test(step)))) return [command, false];
  if (runner !== 'cargo' && (/ --( |$)/.test(given) || / -C /.test(given))) return [command, false];

  const isChosen = only.length > 0 && only.every((test) => test.runner === runner);
  const choosing = isChosen ? choosingArguments(runner, only, given) : undefined;
  const added = [...reportingArguments(runner, folder, given), ...(choosing ?? [])].map(shellWord).join(' ');
  if (!added) return [command, false];
  const adapted = anchor
    ? step.replace(anchor, (found) => `${found} ${added}`)
    : `${step}${inScript && manager === 'npm' ? ' --' : ''} ${added}`;
  return [command.slice(0, command.length - step.length) + adapted, choosing !== undefined];
}

export function invocationFor(given: string, request: RunnerRequest): RunnerCommand {
  const chosen = request.only ?? [];
  const only = chosen.length <= MOST_CHOSEN && chosen.every(({ name }) => name !== '') ? chosen : [];
  const [command, narrowed] = withArguments(given, { ...request, only });
  const isPytest = only.length > 0 && only.every(({ runner }) => runner === 'pytest') && !/ -k\b/.test(given);
  const options = [
    ...(given.includes('no:junitxml') ? [] : [`--junitxml=${request.folder}/pytest.xml`]),
    ...(isPytest ? ['-k', [...new Set(only.map(functionOf))].join(' or ')] : []),
  ];
  return { command, pytestOptions: options.map(shellWord).join(' '), narrowed: narrowed || isPytest };
}

const REPORT_NOTICE = /^(-* ?generated xml file: |Test results written to|JSON report written to)/;
const ECHOED_ARGUMENTS =
  / (--json|--reporter=default --reporter=json) '?--outputFile\S*[\\/]out[\\/](jest|vitest)\.json'?/;

/** The line without what runners and package managers print only because a report was asked for. */
export const withoutReportNotice = (line: string): string =>
  REPORT_NOTICE.test(line) ? '' : line.replace(ECHOED_ARGUMENTS, '');
