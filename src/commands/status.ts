// git agent status: the session and the open proposals.
import { pathsOf } from '../core/task/changes';
import { formatReport } from '../core/evaluate/report';
import { statusLabel } from '../core/proposal/proposal';
import { harmless, shellWord, showPath } from '../core/text/quoting';
import type { Session } from '../core/session/session';
import { asLines, plural, table } from '../core/text/wording';
import { pileAsItStands } from '../flows/session/pile';
import { listProposals } from '../flows/proposal/proposals';
import { withDetails, type Detailed } from '../flows/proposal/status';
import { describeStoppedMerge, findStoppedMerge } from '../flows/resolve/stopped';
import { defineCommand } from './define';
import { pileOutcome } from './shared';

const MOST_LINES = 8;

function section(title: string, lines: readonly string[], command: string): string[] {
  const more = lines.length > MOST_LINES ? [`and ${lines.length - MOST_LINES} more: git agent ${command}`] : [];
  return lines.length === 0
    ? [`${title}: none`]
    : [`${title}:`, ...[...lines.slice(0, MOST_LINES), ...more].map((line) => `  ${line}`)];
}

function stateOf({ status, stale, report }: Detailed): string {
  const doubts = report?.doubts.length ? [plural(report.doubts.length, 'doubt')] : [];
  return [statusLabel(status), ...(stale ? ['stale'] : []), ...doubts].join(', ');
}

function nextStep({ ruck, pile }: Session, newest: Detailed | undefined, hasModel: boolean): string {
  const name = shellWord(newest?.branch ?? '');
  if (ruck?.changes.length && !ruck.saved) return 'git agent atom';
  if (newest?.stale) return `git agent redo ${name}`;
  if (newest?.status === 'failed') return `git agent run --onto ${name} "Make the check pass"`;
  if (newest) return `git agent take ${name}`;
  if (!hasModel) return 'git agent setup';
  return pile.length > 0 ? 'git agent send "TEXT"' : 'git agent run --find "TEXT"';
}

export const status = defineCommand({
  name: 'status',
  summary: 'Show the model, the pile, the ruck and the open proposals',
  usage: [''],
  description: [
    'During a merge, rebase, cherry-pick, revert or stash pop it names the conflicted files. It ends with the likeliest next step. It makes no request, so it does not say whether the model answers: doctor does.',
  ],
  arity: [0, 0],
  options: {},
  settings: ['url', 'model'],
  needs: ['read', 'state', 'embedded'],
  json: '{url, model, pile, ruck, proposals: [{branch, description, status, stale, report}], merge, next}, where merge is null or {operation, unmerged}',
  examples: [['git agent status', 'See where you are.']],
  run: async (fx, { settings: { url, model } }) => {
    const [session, all] = await Promise.all([fx.state.load(), listProposals(fx)]);
    const detailed = (await withDetails(fx, all))
      .filter((proposal) => !['merged', 'error'].includes(proposal.status))
      .reverse();
    const merge = await findStoppedMerge(fx, detailed);
    // A resolution applies to the conflicted files, and never to HEAD.
    const open = detailed.map((own) => (merge?.resolutions.includes(own) ? { ...own, stale: false } : own));
    const pile = pileOutcome(await pileAsItStands(fx, session.pile), { z: false, 'name-only': false });
    const ruck = pathsOf(session.ruck?.changes ?? []);
    const embedded = url ? undefined : (model ?? (await fx.embedded.chosen()));
    const next = merge?.next ?? nextStep(session, open[0], !!(url || embedded));
    // A URL may hold a password or a key.
    const server = url?.replace(/\/\/[^/]*@/, '//').replace(/\?.*/s, '');
    const rows = open.map((proposal) => [proposal.branch, stateOf(proposal), proposal.description]);
    const newestReport = open[0]?.report;
    const lines = [
      `Model: ${server ? `${model ?? "the server's own"} at ${server}` : embedded ? `${embedded}, embedded` : 'none is set up'}`,
      ...(merge ? [describeStoppedMerge(merge)] : []),
      ...section('Pile', pile.text.split('\n').slice(0, -1), 'pile'),
      ...section('Ruck', ruck.map(showPath), 'ruck'),
      ...section(
        open.length > 0 ? `${plural(open.length, 'open proposal')}, newest first` : 'Open proposals',
        table(rows),
        'repo',
      ),
      ...(newestReport ? section('Report of the newest', formatReport(newestReport), 'review') : []),
      `Next: ${next}`,
    ];
    const proposals = open.map(({ branch, description, status: state, stale, report }) => ({
      branch,
      description,
      status: state,
      stale,
      report,
    }));
    return {
      text: harmless(asLines(lines)),
      json: {
        url: server ?? null,
        model: model ?? null,
        pile: pile.json,
        ruck,
        proposals,
        merge: merge ? { operation: merge.operation ?? null, unmerged: merge.paths } : null,
        next,
      },
    };
  },
});
