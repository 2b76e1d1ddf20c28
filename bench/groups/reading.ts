import { JOB, jobRepository, listingSubject, repoSubject } from '../job';
import { atMostTimes, type Group } from '../rows';
import { bareNode, interleave, type Subject } from '../timing';

async function listSubject(filters: string[], matches: number): Promise<Subject> {
  const repository = await jobRepository();
  return {
    ...listingSubject(repository, ['agent', 'list', ...filters], matches, ': src/'),
    // Or it would find the pile as it should be, and write nothing.
    prepare: () => repository.git('agent', 'wipe'),
  };
}

export const startup: Group = async ({ runs = 21 }) => {
  const repository = await jobRepository();
  await repository.git('agent', 'pile', 'add', JOB.path);
  await repository.pipe(JOB.reply, 'agent', 'ruck', '--from', '-');
  const { node, ...commands } = await interleave(
    {
      node: bareNode(),
      pile: listingSubject(repository, ['agent', 'pile'], 1, JOB.path),
      ruck: listingSubject(repository, ['agent', 'ruck'], 1, JOB.path),
      repo: await repoSubject(10),
      // In repositories of their own, because they replace the pile.
      'list FILTER': await listSubject(['limits'], 1),
      list: await listSubject([], 1000),
    },
    runs,
  );
  return Object.entries(commands).map(([name, timing]) =>
    atMostTimes(`\`${name}\` at 1,000 files, against \`node -e 0\``, 4, timing, node),
  );
};

export const proposals: Group = async ({ runs = 11 }) => {
  const { few, many } = await interleave({ few: await repoSubject(10), many: await repoSubject(2000) }, runs);
  return [atMostTimes('`repo` with 2,000 proposals, against 10', 2, many, few)];
};
