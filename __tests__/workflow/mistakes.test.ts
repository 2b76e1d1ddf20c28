import cases from '../fixtures/mistakes.json';
import { repository } from '../helpers/sandbox';
import { scriptedModel } from '../helpers/server';

// Model-labelled mistakes of kinds that people report about coding tools, and right changes that look like them.

async function outcomeOf({ files, argv, replies }) {
  const repo = repository(files, { env: (await scriptedModel(...replies)).env });
  const { code, stdout } = await repo.agent(argv[0], '--json', ...argv.slice(1));
  const { branch, files: changed = [], report } = JSON.parse(stdout);
  const texts = branch && Object.fromEntries(changed.map((path) => [path, repo.show(branch, path)]));
  return { code, texts, report };
}

test.each(cases.filter((example) => example.expect === 'refuse'))('refuses or doubts $name', async (example) => {
  const { code, report } = await outcomeOf(example);
  expect([4, 5, 6].includes(code) || report.doubts.length > 0).toBe(true);
});

test.each(cases.filter((example) => example.expect !== 'refuse'))('commits $name', async (example) => {
  const { code, texts, report } = await outcomeOf(example);
  expect({ code, texts, findings: report?.findings }).toEqual({ code: 0, texts: example.expect, findings: [] });
});
