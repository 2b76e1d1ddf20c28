import assert from 'node:assert/strict';
import { JOB, jobRepository, jobServer, runSubject } from '../job';
import { type Group, judged, type Options, ratio, reported, type Row, skipped } from '../rows';
import { MODEL, scriptedChat, scriptedResponses } from '../scripted';
import { succeed } from '../support/execute';
import { AIDER_ENVIRONMENT, aiderCommand, codexCommand } from '../support/peers';
import { counted } from '../support/tool';
import { interleave, type Subject } from '../timing';

async function aiderSubject(path: string): Promise<Subject> {
  const repository = await jobRepository();
  const start = (await repository.git('rev-parse', 'HEAD')).trim();
  const { url } = await scriptedChat((body) => (body.includes('commit message') ? JOB.instruction : JOB.reply));
  return {
    command: aiderCommand(path, url, MODEL, ['--edit-format=diff', `--message=${JOB.instruction}`, JOB.path]),
    place: { ...repository, env: { ...repository.env, ...AIDER_ENVIRONMENT } },
    weigh: true,
    prepare: () => repository.git('reset', '--hard', start),
    verify: async () => assert.ok((await repository.show('HEAD', JOB.path)) === JOB.after, 'aider committed no edit'),
  };
}

async function codexSubject(path: string): Promise<Subject> {
  const repository = await jobRepository();
  const hunk = `@@\n-${JOB.oldLine}\n+${JOB.newLine}`;
  const { url } = await scriptedResponses(`*** Begin Patch\n*** Update File: ${JOB.path}\n${hunk}\n*** End Patch`);
  return {
    command: codexCommand(path, url, MODEL, JOB.instruction),
    place: repository,
    weigh: true,
    prepare: () => repository.git('reset', '--hard'),
    verify: () => assert.ok(repository.read(JOB.path) === JOB.after, 'Codex made no edit'),
  };
}

const PEERS = {
  aider: { factor: 5, usualRuns: 5, subjectOf: aiderSubject },
  codex: { factor: 1.5, usualRuns: 21, subjectOf: codexSubject },
};

async function beside(name: keyof typeof PEERS, { runs, [name]: path }: Options): Promise<Row[]> {
  const { factor, usualRuns, subjectOf } = PEERS[name];
  const target = `at least ${factor}×`;
  if (!path) return [skipped(`${name}, against \`run\``, target, `needs --${name} PATH`)];
  const subject = await subjectOf(path);
  const version = (await succeed([subject.command[0], '--version'], subject.place)).stdout.trim();
  const { ours, peer } = await interleave(
    { ours: runSubject(await jobRepository(), await jobServer()), peer: subject },
    runs ?? usualRuns,
  );
  const met = peer.seconds >= factor * ours.seconds;
  return [
    judged(`${version}, against \`run\``, target, ratio(peer.seconds, ours.seconds), met),
    ...(peer.megabytes ? [reported(`${version}, peak memory`, `${counted(peer.megabytes)} MB`)] : []),
  ];
}

export const peers: Group = async (options) => [
  ...(await beside('aider', options)),
  ...(await beside('codex', options)),
];
