// How the languages, test runners and linters spell the constructs that the hollow gate looks for.

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'));

/** A comment or attribute that silences a linter, a type checker or a coverage tool. */
export const SUPPRESSION = anyOf(
  /\b(?:noqa|NOQA|nosec|nolint|NOLINT\w*|NOSONAR|noinspection|no cover|type: ?ignore|lint:ignore)\b/,
  /\b(?:eslint|oxlint|tslint|stylelint|biome|prettier|deno-lint|pylint|pyright|mypy|ruff|ty|rubocop|standard|shellcheck|luacheck|phpcs|phpstan|psalm|ktlint|swiftlint|istanbul|[cv]8|svelte|cppcheck|HLINT|diagnostic)[-: ]+(?:disable|ignore|suppress|skip)/,
  /@ts-(?:ignore|nocheck|expect-error)|@(?:file:)?Suppress\w*|\bSuppressMessage\b|#!?\[(?:allow|expect)\(/,
  /#\s*pragma warning\s*\(?disable|#nullable disable|OPTIONS_GHC.*-(?:w\b|Wno-|fno-warn)/,
);

export const SKIP = anyOf(
  /\b(?:it|test|describe|context|suite|t)\.(?:skip|todo|only|failing|fixme)\b|\bx(?:it|test|describe|context)\b|\bthis\.skip\(/,
  /\b(?:skip|todo): *(?:true|"")|\b(?:pytest|unittest|mark)\.(?:skip\w*|xfail|expectedFailure)|@skip\w*|\b[sS]kipTest\b/,
  /\b[tb]\.Skip\w*\(|#\[ignore\b|@(?:Disabled|Ignore)\b|\[Ignore\b|\bSkip *= *""|\bAssert\.(?:Ignore|Inconclusive|Skip)\b/,
  /\bmarkTest(?:Skipped|Incomplete)\b|\bGTEST_SKIP\b|\bDISABLED_\w|\bassumeTrue\(false\)|^\s*(?:skip|pending(?:With)?)\b(?! *[=:.])/,
);

export const ASSERTION = anyOf(
  /\b(?:assert|refute|expect|Assert|ASSERT_|EXPECT_)\w*(?:[.!(<]| +[^=\s])|\b(?:REQUIRE|CHECK)\w*\(|\brequire\.[A-Z]/,
  /\bt\.(?:Error|Fatal|Fail|is|not|ok|true|false|equal|same|strictSame|deepEqual|throws)\w*\(|\bshould(?:Be|Equal|Return|Satisfy|Throw)\b/,
  /\.(?:should|Should|must_\w+)\b|\bpytest\.raises\b|@\?=|\bexit 1\b/,
);

const CONSTANT = /(?:true|True|1)/.source;
/** An assertion that cannot fail. It is matched without white space. */
export const TAUTOLOGY = anyOf(
  new RegExp(
    `(?:[aA]ssert|ASSERT_|EXPECT_|REQUIRE|t\\.|require\\.)\\.?(?:ok|true|(?:Is|_|is_)?[tT]rue|TRUE|That|Bool"")?!?\\(?(?:t,)?${CONSTANT}(?:\\);?$|$|,["'])`,
  ),
  new RegExp(`expect\\(${CONSTANT}\\)|(?:[aA]ssert|expect).*(?:\\|\\||or)(?:true|True)\\)?;?$`),
  /(?:[eE]quals?|[sS]ame|_eq!|_EQ)\(?(?:t,)?(?<left>[\w.]+),\k<left>\)?;?$|assert!?\(?(?<side>[\w.]+)={2,3}\k<side>\)?;?$/,
  /expect\((?<value>[\w.]+)\)\.(?:to\w+|to\.\w+)\(\k<value>\)|^(?<term>\w+)`?shouldBe`?\k<term>$/,
);

/** A body's only statement says that it is not written. */
export const UNWRITTEN = anyOf(
  /^(?:todo!|unimplemented!|TODO)\(|^(?:raise|throw|panic!?|error|fail)\b.*(?:[nN]ot[ _]?(?:yet )?[iI]mplemented|[uU]nimplemented|TODO|[iI]mplement me)/,
);

/** A comment that says that work is left. */
export const WORK_LEFT =
  /\b(?:TODO|FIXME|XXX|stub|placeholder|not (?:yet )?implemented|implement(?:ation)? (?:this|me|later|here|goes here))\b/i;

const VALUE =
  /(?:-?[\d.]+[fLd]?|"[^"{$]*"|'[^'{$]*'|null|nullptr|NULL|None|Nothing|nil|undefined|default|[tT]rue|[fF]alse|\[\]|\{\}|\(\)|Ok\(\(\)\)|vec!\[\]|\w+::(?:new|default)\(\)|empty\w+\(\))/
    .source;
/** A body that does nothing, or gives a constant. */
export const CONSTANT_BODY = new RegExp(
  `^(?:pass|\\.{3}|:|continue|next|(?:return|echo)? ?(?:${VALUE}(?:, ?${VALUE})*)?)$`,
);

export const SUCCESSFUL_EXIT =
  /\b_?(?:[eE]xit(?:Process)?|SystemExit|quit)\( *(?:0|EXIT_SUCCESS)? *\)|\bexit 0\b|^\s*exit$|\bexitSuccess\b|\bexitCode *= *0/;

/** Swallows any error without a handler block. */
export const SWALLOWING = anyOf(
  /\bsuppress\((?:Base)?Exception\)|^\s*(?:_ = )?recover\(\)|\{ *(?:_ = )?recover\(\) *\}|\bcatch_unwind\b|^\s*pcall\(|^\s*runCatching\b|\brescue nil\b/,
  /\.catch\( *\(?\w*\)? *=> *(?:\{ *\}|null|undefined) *\)|\|\| *(?:true\b|:|exit 0)\s*;?$|^\s*set \+e\b|SomeException\b.*-> *(?:return|pure) \(\)/,
);

export const TEST_RUNNER =
  /\b(?:pytest|unittest|tox|jest|vitest|mocha|ava|rspec|phpunit|busted|bats|ctest)\b|\b(?:go|cargo|dotnet|mvnw?|gradlew?|cabal|stack|npm|yarn|pnpm|make|rake|deno|bun) (?:run )?(?:test|check)\b|--test\b/;
