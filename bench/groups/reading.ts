import { JOB, jobRepository, listingSubject, repoSubject } from '../job';
import { atMostTimes, type Group } from '../rows';
import { bareNode, interleave } from '../timing';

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
      // In a repository of its own, because it replaces the pile.
      list: listingSubject(await jobRepository(), ['agent', 'list'], 1000, ': src/'),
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
