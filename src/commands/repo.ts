// git agent repo: lists the proposals.
import { pathsOf } from '../core/task/changes';
import { dateOf, statusLabel } from '../core/proposal/proposal';
import { formatReport, type Report } from '../core/evaluate/report';
import { harmless } from '../core/text/quoting';
import { asLines, duration, plural, table } from '../core/text/wording';
import type { Can } from '../effects';
import { listProposals } from '../flows/proposal/proposals';
import { withDetails, type Detailed } from '../flows/proposal/status';
import { defineCommand } from './define';

/** The status column already says that no check ran. */
const reportLines = (report: Report | null | undefined): string[] =>
  report
    ? formatReport(report)
        .slice(0, report.check ? undefined : -1)
        .map((line) => `    ${line}`)
    : [];

async function longTable({ read }: Can<'read'>, proposals: readonly Detailed[]): Promise<string[]> {
  if (proposals.length === 0) return [];
  const sized = proposals.filter(({ changes }) => changes?.length);
  const counts = await read.lineCounts(sized);
  const sizes = new Map(
    sized.map((proposal, index) => [
      proposal,
      `${plural(proposal.changes?.length ?? 0, 'file')} +${counts[index]?.added} -${counts[index]?.removed}`,
    ]),
  );
  const rows = proposals.map((proposal) => {
    const { branch, status, model, description, stale } = proposal;
    return [
      branch,
      statusLabel(status),
      sizes.get(proposal) ?? '-',
      model || '-',
      duration((Date.now() - dateOf(proposal)) / 1000),
      stale ? `${description} [stale]` : description,
    ];
  });
  const [head = '', ...lines] = table([['BRANCH', 'STATUS', 'SIZE', 'MODEL', 'AGE', 'DESCRIPTION'], ...rows]);
  return [head, ...lines.flatMap((line, index) => [line, ...reportLines(proposals[index]?.report)])];
}

export const repo = defineCommand({
  name: 'repo',
  summary: 'List the proposals',
  usage: ['[--long | --name-only]'],
  description: [
    'Prints one line for each, oldest first: branch.NAME.description and the description. A branch is a proposal if its last commit names it in an Agent-Branch trailer, so fetched ones are listed too, as REMOTE/NAME.',
    'The status is unchecked (ready, in JSON), passed or failed (its check), error (a refused reply), or merged (its change is in HEAD). A stale proposal no longer applies to HEAD; redo makes it again.',
  ],
  arity: [0, 0],
  options: {
    long: { describe: 'Print a table with status, size, model and age, and each report' },
    'name-only': { describe: 'Print bare branch names' },
  },
  needs: ['read'],
  json: '[{branch, description, status, commit, base, files, model, stale, report}]',
  examples: [['git agent repo --long', 'See which proposals passed their check.']],
  run: async (fx, { flags, json }) => {
    const proposals = await listProposals(fx);
    const detailed = json || flags.long ? await withDetails(fx, proposals) : [];
    const lines = flags.long
      ? await longTable(fx, detailed)
      : proposals.map(({ branch, description }) =>
          flags['name-only'] ? branch : `branch.${branch}.description ${description}`,
        );
    return {
      text: harmless(asLines(lines)),
      json: detailed.map(({ branch, description, status, commit, base, changes = [], model, stale, report }) => ({
        branch,
        description,
        status,
        commit,
        base,
        files: pathsOf(changes),
        model,
        stale,
        report,
      })),
    };
  },
});
