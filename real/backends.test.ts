import { PROJECT, repository, Sandbox, scratch } from '../__tests__/helpers/sandbox';
import { BACKENDS, GREETING, RENAME, say, type Running } from './backends';

describe.each(Object.entries(BACKENDS))('%s', (name, start) => {
  let backend: Running;
  beforeAll(async () => {
    backend = await start();
  });
  afterAll(() => backend?.stop());

  test('passes doctor, which learns the window', async () => {
    const { checks } = await repository(GREETING, backend).json('doctor');
    say(`${name}: ${JSON.stringify(checks)}`);
    const passed = checks.filter(({ status }) => status === 'ok').map((check) => check.name);
    expect(passed).toEqual(['identity', 'server', 'model', 'window', 'speed']);
  });

  test('produces a commit', async () => {
    const repo = repository(GREETING, backend);
    const { branch, usage, requests } = await repo.json(
      'run',
      RENAME,
      'src',
      '--max-tokens',
      '200',
      '--retries',
      '5',
      '--temperature',
      '0.4',
    );
    const diff = repo.git('diff', 'main', branch);
    say(`${name}: ${JSON.stringify({ requests, usage })}\n${diff}`);
    expect(diff).toContain('src/');
  });

  test('refuses a prompt that does not fit', async () => {
    const repo = repository({ 'src/big.txt': 'one two three four five six\n'.repeat(100_000) }, backend);
    const { code, stderr } = await repo.agent('run', RENAME, 'src');
    say(`${name}: ${stderr}`);
    expect({ code, stderr }).toEqual({ code: 3, stderr: expect.stringMatching(/does not fit[^]*src\/big.txt/) });
    expect(repo.branches()).toEqual([]);
  });

  if (name !== 'llama-server') return;

  test('drives list, send, atom and git diff on a clone of this project', async () => {
    const clone = new Sandbox(scratch(), backend.env);
    clone.git('clone', '-q', PROJECT, '.');
    expect(await clone.ok('list', 'core/limits')).toBe('0: src/core/limits.ts');
    await clone.ok(
      'send',
      'Change storedReplies from 100 to 200.',
      '--max-tokens',
      '400',
      '--retries',
      '5',
      '--temperature',
      '0.4',
    );
    const branch = await clone.ok('atom');
    const diff = clone.git('diff', 'HEAD', branch);
    say(`${clone.git('log', '-1', '--format=%B', branch)}\n${diff}`);
    expect(diff).toContain('src/');
    expect(clone.git('status', '--porcelain')).toBe('');
  });
});
