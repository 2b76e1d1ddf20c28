// How the languages, test runners and linters spell the constructs that the hollow gate looks for.

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'));

/** A comment or attribute that silences a linter, a type checker or a coverage tool. */
export const SUPPRESSION = anyOf(
  /\b(?:noqa|NOQA|nosec|nolint|NOLINT\w*|NOSONAR|noinspection|no cover|type: ?ignore|lint:ignore)\b/,
  /\b(?:eslint|oxlint|tslint|stylelint|biome|prettier|deno-lint|pylint|pyright|mypy|ruff|ty|rubocop|standard|shellcheck|luacheck|phpcs|phpstan|psalm|ktlint|swiftlint|istanbul|[cv]8|svelte|cppcheck|HLINT|diagnostic)[-: ]+(?:disable|ignore|suppress|skip)/,
  /@ts-(?:ignore|nocheck|expect-error)|@(?:file:)?Suppress\w*|\bSuppressMessage\b|#!?\[(?:allow|expect)\(/,
  /#\s*pragma warning\s*\(?disable|#nullable disable|OPTIONS_GHC.*-(?:w\b|Wno-|fno-warn)/,
);
