import assert from 'node:assert/strict';
import { atMostTimes, type Group, type Row } from '../rows';
import { Repository } from '../support/workspace';
import { interleave, type Subject } from '../timing';

const PATH = 'src/table.txt';
const times = (count: number, make: (at: number) => string): string =>
  Array.from({ length: count }, (_, at) => make(at)).join('');
const block = (search: string, replacement: string): string =>
  `<<<<<<< SEARCH\n${search}=======\n${replacement}>>>>>>> REPLACE\n`;
const section = (at: number): string => `section ${at} begins\n  value = 0\n`;

/** Replies that once cost the square of their size. Each gives the file and the reply. */
const HARD: Record<string, (count: number) => [string, string]> = {
  '`@@` lines that only start a line': (count) => [
    times(count, section),
    `*** Begin Patch\n*** Update File: ${PATH}\n${times(count, (at) => `@@ section ${at} b\n-  value = 0\n+  value = 1\n`)}*** End Patch\n`,
  ],
  'a SEARCH that fits every line': (count) => [
    times(count, () => 'same\n'),
    `${PATH}\n${times(count, (at) => block('same\n', `other ${at}\n`))}`,
  ],
  'one edit, and the whole file again and again': (count) => [
    times(20, section),
    `${PATH}\n${block('section 3 begins\n', 'section three\n')}${times(count, () => `${PATH}\n\`\`\`\n${times(20, section).replace('section 3 begins', 'section three')}\`\`\`\n`)}`,
  ],
};

async function replySubject([text, input]: [string, string]): Promise<Subject> {
  const repository = await Repository.create({ [PATH]: text });
  await repository.git('agent', 'pile', 'add', PATH);
  return {
    // To refuse such a reply is as right as to apply it.
    command: ['sh', '-c', 'git agent ruck --json --from - || test $? = 4'],
    place: { ...repository, input },
    verify: (stdout) => assert.match(stdout, /"modified"|"kind":"reply"/),
  };
}

export const growth: Group = async ({ runs = 3 }) => {
  const rows: Row[] = [];
  for (const [name, make] of Object.entries(HARD)) {
    const { small, large } = await interleave(
      { small: await replySubject(make(2000)), large: await replySubject(make(8000)) },
      runs,
    );
    rows.push(atMostTimes(`8,000 edits against 2,000: ${name}`, 5, large, small));
  }
  return rows;
};
