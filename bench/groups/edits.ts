import { join } from 'node:path';
import { consumeProposal } from '../job';
import { atMostTimes, duration, type Group, judged, ratio, reported } from '../rows';
import { searchReplace } from '../scripted';
import { folderWith, Repository } from '../support/workspace';
import { bareNode, interleave, type Subject } from '../timing';

const PATH = 'src/table.js';
const LINES_PER_EDIT = 500;

/** Edits grow with the file, so that a scan of the file for each edit would show as quadratic. */
async function editsSubject(length: number): Promise<Subject> {
  const before = Array.from({ length }, (_, index) => `export const entry${index} = lookUp(${index});`);
  const edit = (line: string): string => line.replace('lookUp', 'compute');
  const isEdited = (index: number): boolean => index % LINES_PER_EDIT === LINES_PER_EDIT / 2;
  const after = before.map((line, index) => (isEdited(index) ? edit(line) : line));
  const blocks = before.filter((_, index) => isEdited(index)).map((line) => searchReplace(PATH, line, edit(line)));
  const repository = await Repository.create({ [PATH]: `${before.join('\n')}\n` });
  return {
    command: ['git', 'agent', 'ruck', '--from', join(folderWith({ reply: blocks.join('\n') }), 'reply')],
    place: repository,
    prepare: async () => {
      await repository.git('agent', 'wipe');
      await repository.git('agent', 'pile', 'add', PATH);
    },
    verify: async () => {
      const branch = await repository.git('agent', 'atom', 'Compute some entries');
      await consumeProposal(repository, branch.trim(), PATH, `${after.join('\n')}\n`);
    },
  };
}

export const edits: Group = async ({ runs = 7 }) => {
  const { node, half, full, double } = await interleave(
    {
      node: bareNode(),
      half: await editsSubject(25_000),
      full: await editsSubject(50_000),
      double: await editsSubject(100_000),
    },
    runs,
  );
  return [
    judged(
      '`ruck --from`, 100 edits on 50,000 lines, against `node -e 0`',
      'under 10×',
      ratio(full.seconds, node.seconds),
      full.seconds < 10 * node.seconds,
    ),
    reported(
      '`ruck --from` with half, as many and twice the lines and edits',
      [half, full, double].map(({ seconds }) => duration(seconds)).join(', '),
    ),
    atMostTimes('`ruck --from`, twice the lines and edits, against once', 2, double, full),
  ];
};
