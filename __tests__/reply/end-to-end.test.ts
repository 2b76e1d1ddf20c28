import cases from '../fixtures/replies.json';
import { repository } from '../helpers/sandbox';

/** The files that the reply's commit changes, or `refuse`. */
async function committed({ files, reply }) {
  const repo = repository(files, { env: { GIT_AGENT_DIR: '.' } });
  const script = 'git agent list >&2; git agent ruck --from - >&2; git agent atom --json';
  const { code, stdout } = await repo.sh(script, { input: reply });
  if (code === 4 || code === 5) return repo.git('rev-list', '--all', '--count') === '1' && 'refuse';
  const { branch, files: changed } = JSON.parse(stdout);
  return Object.fromEntries(
    changed.map((path) => [path, repo.git('ls-tree', branch, path) ? repo.show(branch, path) : null]),
  );
}

const SAMPLE = [
  'whole-readme-with-inner-fences',
  'bom-and-crlf-kept-by-json-lines',
  'paths-with-brackets-spaces-accents',
  'envelope-in-heredoc-move-add-delete',
  'path-above-the-repository',
];

test.each(SAMPLE.map((name) => cases.find((example) => example.name === name)))(
  'through ruck --from and atom: $name',
  async (example) => {
    expect(await committed(example)).toEqual(example.expect);
  },
);
