// Guesses a repository's check from its files. Every guess is a fixed text, so no file can put words into a command.
import * as z from 'zod/mini';

const manifest = z.object({ scripts: z.record(z.string(), z.string()) });

export function scriptsIn(packageJson: string | undefined): Record<string, string> {
  try {
    return manifest.parse(JSON.parse(packageJson ?? '')).scripts;
  } catch {
    return {};
  }
}

/** The files whose text `likelyCheck` wants. */
export const CHECK_MANIFESTS = ['package.json', 'Makefile', 'pyproject.toml', 'setup.cfg', 'tox.ini'];

const BY_FILE = {
  'Cargo.toml': 'cargo test',
  'go.mod': 'go test ./...',
  mvnw: './mvnw test',
  'pom.xml': 'mvn test',
  gradlew: './gradlew test',
  'stack.yaml': 'stack test',
  'mix.exs': 'mix test',
  '.rspec': 'bundle exec rspec',
  'phpunit.xml': 'vendor/bin/phpunit',
  'phpunit.xml.dist': 'vendor/bin/phpunit',
};
const LOCK_FILES = { 'pnpm-lock.yaml': 'pnpm test', 'yarn.lock': 'yarn test', 'bun.lock': 'bun run test' };
const PYTHON_TEST = /(^|\/)(test_[^/]*|[^/]*_test|conftest)\.py$/;

export function likelyCheck(paths: readonly string[], texts: ReadonlyMap<string, string>): string | undefined {
  const first = (commands: Record<string, string>): string | undefined =>
    Object.entries(commands).find(([path]) => paths.includes(path))?.[1];
  const { test: script } = scriptsIn(texts.get('package.json')?.trim());
  if (script && !script.includes('no test specified')) return first(LOCK_FILES) ?? 'npm test';
  const usesPytest = paths.includes('pytest.ini') || [...texts.values()].some((text) => /^\[.*pytest/m.test(text));
  return (
    first(BY_FILE) ??
    (usesPytest ? 'pytest' : undefined) ??
    (/^test\s*:/m.test(texts.get('Makefile') ?? '') ? 'make test' : undefined) ??
    (paths.some((path) => PYTHON_TEST.test(path)) ? 'pytest' : undefined)
  );
}
