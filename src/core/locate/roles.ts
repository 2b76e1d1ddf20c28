// Classifies a path as code, test, example, prose, data or check configuration.
import { baseName } from '../text/paths';
import { fileTypeOf, isCodeFile } from '../syntax/file-types';

const TEST_FOLDER =
  /(^|\/)(tests?|testing|([\w-]+[-_])?test_?cases|testdata|specs?|__\w+__|[\w-]+[-_]tests?|test[-_][\w-]+|fixtures?|e2e|acceptance)\//i;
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
  /(^|\/)(node_modules|dist|__generated__)\/|[.-]min\.\w+$|\.(map|lock|sum|svg|pb\.\w+|bundle\.js)$|(_pb2|[._]generated|\.gen|\.g|\.freezed)\.\w+$|(^|\/)(package-lock\.json|pnpm-lock\.yaml)$/;

export const hasGeneratedName = (path: string): boolean => GENERATED_PATH.test(path);

export type Role = 'code' | 'test' | 'auxiliary' | 'prose' | 'data';

const AUXILIARY = /(^|\/)(examples?|samples?|demos?|docs?|bench\w*|contrib|scripts?)\/|mock/i;
/** Prose that linguist does not call so: MDX, man pages and changelogs without an extension. */
const OTHER_PROSE = /\.(mdx|\d)$|(^|\/)(README|CHANGE\w*|AUTHORS)$/i;

export function roleOf(path: string): Role {
  if (isTestFile(path)) return 'test';
  if (fileTypeOf(path) === 'prose' || OTHER_PROSE.test(path)) return 'prose';
  if (!isCodeFile(path)) return 'data';
  return AUXILIARY.test(path) ? 'auxiliary' : 'code';
}

/** What a file is called, without its extension or the mark of a test: the same for a module and its tests. */
export const subjectOfFile = (path: string): string =>
  baseName(path)
    .replace(/\..*$/, '')
    .replace(/^test[-_]|[-_](tests?|spec)$|(?<=[a-z\d])(Tests?|Spec)$/, '')
    .toLowerCase();
