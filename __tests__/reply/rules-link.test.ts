import { repository } from '../helpers/sandbox';

test('AGENTS.md may be a link to a file of the repository that may be sent', async () => {
  const repo = repository({ 'src/a.py': 'x = 1\n', 'CLAUDE.md': 'Use tabs.\n', '.gitignore': 'private.md\n' });
  const script = `
    echo Private. > private.md; echo Outside. > ../outside.md
    for target in CLAUDE.md private.md ../outside.md; do ln -sf $target AGENTS.md; git agent tmpl; done`;
  const { stdout, stderr } = await repo.sh(script);
  expect(stdout.match(/Use tabs\.|Private\.|Outside\./g)).toEqual(['Use tabs.']);
  expect(stderr.match(/skipped the template/g)).toHaveLength(2);
});

test('the file behind such a link is read-only, as AGENTS.md is', async () => {
  const repo = repository({ 'a.py': 'x = 1\n', 'CLAUDE.md': 'Use tabs.\n' });
  const { stdout } = await repo.sh('ln -s CLAUDE.md AGENTS.md; git agent pile add --json .');
  expect(JSON.parse(stdout).filter(({ readOnly }) => !readOnly)).toMatchObject([{ path: 'a.py' }]);
});
