// Times a rename in a large repository, with no language server.
import assert from 'node:assert/strict';
import { generatedRepository } from '../repositories';
import { duration, type Group, judged } from '../rows';
import { interleave } from '../timing';

const USERS = 40;
const MOST_SECONDS = 2;

const user = (index: number): [string, string] => [
  `src/users/user${index}.js`,
  [
    "import { postage } from '../fees.js';",
    ...Array.from(
      { length: 100 },
      (_, n) => `export const price${n} = (weight) => ${n % 20 ? 'Math.ceil' : 'postage'}(weight);`,
    ),
    '',
  ].join('\n'),
];

export const rename: Group = async ({ runs = 7 }) => {
  const users = Object.fromEntries(Array.from({ length: USERS }, (_, index) => user(index)));
  const place = await generatedRepository(5000, {
    'src/fees.js': 'export const postage = (weight) => weight * 2;\n',
    ...users,
  });
  const { renaming } = await interleave(
    {
      renaming: {
        command: ['git', 'agent', 'rename', '--json', 'postage', 'carriage'],
        place,
        verify: (stdout) => assert.equal(JSON.parse(stdout).files.length, USERS + 1),
      },
    },
    runs,
  );
  const measure = `\`rename\` of a function that ${USERS} of 5,000 files use`;
  return [judged(measure, `at most ${MOST_SECONDS} s`, duration(renaming.seconds), renaming.seconds <= MOST_SECONDS)];
};
