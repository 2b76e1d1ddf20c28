// Times what the gates that look through the repository add to a review.
import assert from 'node:assert/strict';
import { generatedRepository, modulePath } from '../repositories';
import { duration, type Group, judged, type Row } from '../rows';
import { counted } from '../support/tool';
import { interleave, type Subject } from '../timing';

const PATH = 'src/fees.js';
const SKIPPED = ['names', 'instruction', 'hollow'].flatMap((gate) => ['--skip-gate', gate]);

const fees = (name: string, call: string): string =>
  [
    `import { value7 } from './${modulePath(7).replace('src/', '')}';`,
    `export const ${name} = (parcel) => parcel.${call}() * value7;`,
    ...Array.from({ length: 200 }, (_, n) => `export const fee${n} = (weight) => Math.ceil(weight * ${n});`),
    '',
  ].join('\n');

/** The change renames an export and misspells a method, which takes the gate through all its searches. */
async function evidenceIn(size: number, runs: number): Promise<Row> {
  const user = 'export const weigh = (parcel) => parcel.grossWeight();\n';
  const place = await generatedRepository(size, { [PATH]: fees('postage', 'valueOf'), 'src/scale.js': user });
  const blob = (await place.pipe(fees('carriage', 'grossWieght'), 'hash-object', '-w', '--stdin')).trim();
  await place.git('update-index', '--cacheinfo', `100644,${blob},${PATH}`);
  await place.git('commit', '--quiet', '--message', 'Charge by weight');
  const subject = (expected: boolean, ...args: string[]): Subject => ({
    command: ['git', ...args],
    place,
    verify: (stdout) =>
      assert.equal(stdout.includes('grossWeight'), expected, `git ${args.join(' ')} printed: ${stdout}`),
  });
  const { full, bare, grep } = await interleave(
    {
      full: subject(true, 'agent', 'review', 'HEAD'),
      bare: subject(false, 'agent', 'review', 'HEAD', ...SKIPPED),
      grep: subject(true, 'grep', '-w', 'grossWeight', 'HEAD'),
    },
    runs,
  );
  const added = full.seconds - bare.seconds;
  const limit = 0.3 + (size > 5000 ? 2 * grep.seconds : 0);
  const target = size > 5000 ? `at most 0.3 s + 2 × \`git grep\`: ${duration(limit)}` : 'at most 0.3 s';
  return judged(
    `what the evidence adds to \`review\` at ${counted(size)} files`,
    target,
    duration(added),
    added <= limit,
  );
}

export const evidence: Group = async ({ runs = 7 }) => [await evidenceIn(5000, runs), await evidenceIn(100_000, runs)];
