import { chmodSync, writeFileSync } from 'node:fs';
import { repository } from '../helpers/sandbox';

const FILES = {
  'src/rate.py': 'VAT = 2\r\n\r\n\r\ndef late_fee():\r\n    return VAT\r\n',
  'tests/test_rate.py': 'from rate import late_fee\n\nassert late_fee() == 2\n',
};

test('rename makes a branch with no model, also outside agent.dir, and leaves the working tree alone', async () => {
  const repo = repository(FILES);
  const { code, stdout, stderr } = await repo.agent('rename', 'src/rate.py::late_fee', 'toll');
  expect([code, stderr]).toEqual([0, expect.not.stringMatching(/warning|error/)]);
  expect(repo.raw('show', `${stdout.trim()}:src/rate.py`).toString()).toBe(
    FILES['src/rate.py'].replace('late_fee', 'toll'),
  );
  expect(repo.git('diff', '--name-only', 'HEAD', stdout.trim()).trim().split('\n')).toEqual(Object.keys(FILES));
  expect(repo.git('status', '--porcelain')).toBe('');
});

test('move takes a class as its destination, and rename can keep an export', async () => {
  const repo = repository(FILES);
  const moved = await repo.ok('move', 'src/rate.py::late_fee', 'src/rate.py::Fees');
  expect(repo.show(moved, 'tests/test_rate.py')).toContain('assert Fees.late_fee() == 2');
  repo.commit({ 'src/__init__.py': 'from .rate import late_fee\n' });
  const renamed = await repo.ok('rename', '--keep-export', 'late_fee', 'toll');
  expect(repo.show(renamed, 'src/__init__.py')).toBe('from .rate import toll as late_fee\n');
});

test('move keeps the mode of a file, and takes paths from the current folder', async () => {
  const repo = repository(FILES);
  chmodSync(repo.path('src/rate.py'), 0o755);
  repo.commit();
  const { stdout } = await repo.sh('cd src && git agent move --json rate.py tolls.py');
  const { commit, files, report } = JSON.parse(stdout);
  expect([files, report.findings, report.doubts]).toEqual([
    ['src/rate.py', 'src/tolls.py', 'tests/test_rate.py'],
    [],
    [],
  ]);
  expect(repo.git('ls-tree', commit, 'src/tolls.py')).toMatch(/^100755/);
});

test('a user of the name that is not UTF-8 stops a rename, and refs names it', async () => {
  const repo = repository(FILES);
  writeFileSync(repo.path('src/old.py'), Buffer.from('from rate import late_fee  # \xe9\n', 'latin1'));
  const [renamed, listed] = await Promise.all([
    repo.agent('rename', 'late_fee', 'toll'),
    repo.agent('refs', 'late_fee'),
  ]);
  expect(renamed).toMatchObject({
    code: 5,
    stdout: '',
    stderr: expect.stringContaining('src/old.py holds late_fee, but is not valid UTF-8'),
  });
  expect(listed).toMatchObject({
    code: 0,
    stdout:
      'src/rate.py:4:5:def late_fee():\ntests/test_rate.py:1:18:from rate import late_fee\ntests/test_rate.py:3:8:assert late_fee() == 2\n',
    stderr: expect.stringContaining('src/old.py'),
  });
});
