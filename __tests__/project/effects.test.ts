import { join } from 'node:path';
import ts from 'typescript';
import { COMMANDS } from '../../src/cli/commands';
import { effectsFor } from '../../src/cli/effects';
import { AgentError } from '../../src/core/errors';
import { PROJECT, Sandbox } from '../helpers/sandbox';

const holders = (effect) =>
  COMMANDS.filter(({ needs }) => needs.includes(effect))
    .map(({ name }) => name)
    .sort()
    .join(' ');

test('only these commands may post, write a branch or write working files', () => {
  expect(holders('post')).toBe('ask each fix meld message redo resolve review run send');
  expect(holders('save')).toBe('atom each fix meld move prune redo rename resolve run');
  expect(holders('worktree')).toBe('take');
});

test('a command is handed only what it declares', async () => {
  const wiring = { context: { ui: {} }, location: { repository: new AgentError('usage', 'none') } };
  expect(Object.keys(await effectsFor(['state'], wiring))).toEqual(['state', 'ui']);
});

test('asking for more than it declares fails to compile', () => {
  const handlers = ['(fx) => fx.read', '(fx) => fx.post', "(fx: Can<'read' | 'save'>) => fx.read"];
  const source = [
    "import { defineCommand, type CommandInfo, type CommandResult } from './define'; import type { Can } from '../effects';",
    "declare const info: Omit<CommandInfo, 'needs'>;",
    ...handlers.map(
      (run) => `defineCommand({ ...info, needs: ['read'], run: ${run} as unknown as Promise<CommandResult> });`,
    ),
  ].join('\n');
  const file = join(PROJECT, 'src/commands/greedy.ts');
  const { config } = ts.readConfigFile(join(PROJECT, 'tsconfig.json'), ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, PROJECT);
  const host = ts.createCompilerHost(options);
  host.readFile = (name) => (name === file ? source : ts.sys.readFile(name));
  const program = ts.createProgram([file], options, host);
  const faults = program.getSemanticDiagnostics(program.getSourceFile(file));
  expect(faults.map(({ file, start }) => handlers[file.getLineAndCharacterOfPosition(start).line - 2])).toEqual(
    handlers.slice(1),
  );
});

test.each(['core', 'flows', 'commands'])('the linter keeps I/O out of src/%s', async (layer) => {
  const lines = [
    "import 'node:fs'; // eslint-disable-line",
    "import 'execa';",
    "import '../adapters/disk';",
    "void fetch('');",
    'process.exit();',
    "void import('./other');",
    "import './other';",
  ];
  const args = ['--quiet', '--format=json', '--stdin', `--stdin-filename=src/${layer}/leaky.ts`];
  const { stdout } = await new Sandbox(PROJECT).start('node_modules/.bin/eslint', args, { input: lines.join('\n') })
    .done;
  expect(JSON.parse(stdout)[0].messages.map(({ line }) => line)).toEqual([1, 2, 3, 4, 5, 6]);
});
