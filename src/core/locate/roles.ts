import { baseName } from '../text/paths';
import { languageOf } from '../syntax/languages';

const TEST_FOLDER =
  /(^|\/)(tests?|testing|testdata|specs?|__\w+__|[\w-]+[-_]tests?|test[-_][\w-]+|fixtures?|e2e|acceptance)\//i;
const TEST_NAME =
  /^test[-_.]|^tests?\.\w+$|^conftest\.py$|[._-](tests?|spec|tst|test-d)\.\w+$|[a-z\d](Tests?|Spec)\.\w+$|\.snap$/;

export const isTestFile = (path: string): boolean => TEST_FOLDER.test(path) || TEST_NAME.test(baseName(path));

const CHECK_CONFIGURATION =
  /^(package\.json|(pytest|tox|mypy)\.ini|setup\.cfg|pyproject\.toml|noxfile\.py|\.?ruff\.toml|\.flake8|\.?pylintrc|\.coveragerc|(GNU)?[Mm]akefile|[Jj]ustfile|Rakefile|CMakeLists\.txt|Cargo\.toml|\.?clippy\.toml|go\.mod|\.golangci\.\w+|pom\.xml|.+\.gradle(\.kts)?|.+\.cabal|(stack|package|\.hlint)\.yaml|[jt]sconfig.*\.json|phpunit\.xml.*|\.rspec|\.(eslint|mocha|prettier|babel|nyc|tap)(rc|ignore).*|(jest|vitest|vite|eslint|karma|playwright|cypress|babel|ava)\.(conf|config|setup)\..+)$/;

/** Whether a file says what a check does: a test runner's or build tool's settings, or a script that the command runs. */
export function isCheckConfiguration(path: string, command: string): boolean {
  const scripts = command.split(/&&|\|\||[;|\n]/).flatMap((step) => {
    const [program = '', ...words] = step
      .trim()
      .replace(/^(\w+=\S*\s+)+/, '')
      .replace(/["']/g, '')
      .split(/\s+/);
    const runsScript =
      /(^|\/)((ba|z|da)?sh|node|tsx|python[\d.]*|ruby|perl)$/.test(program) && !words[0]?.startsWith('-');
    return [program, ...(runsScript ? words.slice(0, 1) : [])];
  });
  return CHECK_CONFIGURATION.test(baseName(path)) || scripts.some((script) => script.replace(/^\.\//, '') === path);
}

const GENERATED_PATH =
  /(^|\/)(node_modules|dist|__generated__)\/|[.-]min\.\w+$|\.(map|lock|sum|svg|pb\.\w+|bundle\.js)$|(_pb2|[._]generated|\.gen)\.\w+$|(^|\/)(package-lock\.json|pnpm-lock\.yaml)$/;
const GENERATED_HEADER =
  /^\W*(@generated|.*\bgenerated\b.*\bdo not (edit|modify)|(this (file|code) (is|was) )?(auto-?|automatically )generated\b)/im;
const LONGEST_USUAL_LINE = 1000;

export const hasGeneratedName = (path: string): boolean => GENERATED_PATH.test(path);

/** A header says so, or most of the text is in very long lines, which only prose has by nature. */
export function looksGenerated(path: string, text: string): boolean {
  if (GENERATED_HEADER.test(text.slice(0, 600))) return true;
  const inLongLines = text.split('\n').reduce((sum, { length }) => sum + (length > LONGEST_USUAL_LINE ? length : 0), 0);
  return roleOf(path) !== 'prose' && inLongLines * 2 > text.length;
}

export type Role = 'code' | 'test' | 'aside' | 'prose' | 'data';

const ASIDE = /(^|\/)(examples?|samples?|demos?|docs?|bench\w*|vendor|third[-_]party|contrib|scripts?)\/|mock/i;
const PROSE = /\.(md|mdx|markdown|rst|txt|adoc|\d)$|(^|\/)(README|CHANGE\w*|NEWS|LICEN[CS]E|AUTHORS)$/i;
const OTHER_CODE =
  /\.(rb|php|cs|kt|swift|scala|lua|pl|pm|sh|bash|zsh|fish|ex|exs|erl|ml|clj|dart|zig|jl|r|m|mm|vue|svelte|sql|el|vim|s?css)$/i;

export function roleOf(path: string): Role {
  if (isTestFile(path)) return 'test';
  if (PROSE.test(path) && !path.endsWith('CMakeLists.txt')) return 'prose';
  if (!languageOf(path) && !OTHER_CODE.test(path)) return 'data';
  return ASIDE.test(path) ? 'aside' : 'code';
}

/** What a file is called, without its extension or the mark of a test: the same for a module and its tests. */
export const subjectOfFile = (path: string): string =>
  baseName(path)
    .replace(/\..*$/, '')
    .replace(/^test[-_]|[-_](tests?|spec)$|(?<=[a-z\d])(Tests?|Spec)$/, '')
    .toLowerCase();
