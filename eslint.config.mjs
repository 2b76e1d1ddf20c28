import js from '@eslint/js';
import globals from 'globals';
import ts from 'typescript-eslint';

const PURE_PACKAGES = [
  'zod/mini',
  'picomatch',
  'diff',
  'p-map',
  'leven',
  'yaml',
  'smol-toml',
  'jsonc-parser',
  'linguist-languages',
  'fast-xml-parser',
  'globals',
];
const IO_GLOBALS = ['process', 'fetch', 'console', 'globalThis', 'global', 'require', 'module', 'eval', 'Function'];
const LAYERS = ['core', 'effects', 'flows', 'commands', 'adapters', 'cli'];

const otherLayers = (allowed) => ({
  regex: `^(\\.\\./)+(${LAYERS.filter((layer) => !allowed.includes(layer)).join('|')})(/|$)`,
  message: 'Imports run one way: see docs/architecture.md.',
});

/** A layer that does no I/O of its own, and may import only the named layers. */
const pureLayer = (layer, below) => ({
  files: [`src/${layer}/**`],
  linterOptions: { noInlineConfig: true },
  rules: {
    'no-restricted-imports': [
      'error',
      {
        patterns: [
          otherLayers([layer, ...below]),
          { regex: `^(?!\\.|(${PURE_PACKAGES.join('|')})$)`, message: 'I/O belongs in an adapter, behind an effect.' },
        ],
      },
    ],
    'no-restricted-globals': ['error', ...IO_GLOBALS],
    'no-restricted-syntax': ['error', { selector: 'ImportExpression', message: 'Only cli and adapters load code.' }],
  },
});

export default ts.config(
  { ignores: ['dist', 'eval/*.bundle.js', 'eval/tasks', '__tests__/fixtures'] },
  js.configs.recommended,
  ts.configs.strict,
  { languageOptions: { globals: globals.node } },
  { files: ['**/*.ts'], rules: { 'no-control-regex': 'off' } },
  { files: ['**/*.js'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  {
    files: ['src/**', 'scripts/**/*.ts', 'bench/**', 'eval/*.ts'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  { files: ['__tests__/**'], languageOptions: { globals: globals.jest } },
  pureLayer('core', []),
  pureLayer('effects', ['core']),
  pureLayer('flows', ['core', 'effects']),
  pureLayer('commands', ['core', 'effects', 'flows']),
  {
    files: ['src/adapters/**'],
    rules: { 'no-restricted-imports': ['error', { patterns: [otherLayers(['core', 'effects', 'adapters'])] }] },
  },
);
