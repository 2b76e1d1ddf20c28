// git agent atom: commits the ruck.
import { pathsOf } from '../core/task/changes';
import { AgentError } from '../core/errors';
import { EMPTY_REPORT, formatReport } from '../core/evaluate/report';
import { commitRuck } from '../flows/session/atom';
import { defineCommand } from './define';
import { BRANCH, BRANCH_SETTINGS, MESSAGE, SCOPE_SETTINGS } from './shared';

export const atom = defineCommand({
  name: 'atom',
  summary: 'Commit the ruck on a new branch',
  usage: ['[--branch NAME] [MESSAGE]'],
  description: [
    "Prints only the branch's name. Your working tree, index and HEAD stay as they are. MESSAGE defaults to the instruction. On the same ruck again, it prints the same name and makes no second branch.",
    'The commit stands on what the model saw: HEAD at the time of send, and a snapshot commit if piled files were dirty or untracked then.',
    'If the file policy refuses a path, it exits with 5 and leaves a branch at HEAD, described [ERROR]. The ruck stays, so you can try again with wider settings.',
    'No commit hook runs, except commit-msg under agent.hooks.',
  ],
  arity: [0, 1],
  options: { branch: BRANCH, m: MESSAGE },
  settings: [...SCOPE_SETTINGS, ...BRANCH_SETTINGS],
  proposes: true,
  needs: ['read', 'state', 'save'],
  json: '{branch, commit, base, files, report}',
  examples: [
    ['git agent diff "$(git agent atom "Add doc comments")"', 'Commit, and read the change.'],
    ['git agent atom --dir src --dir docs', 'Allow one more folder.'],
  ],
  run: (fx, { args: [message], flags, settings }) =>
    fx.state.locked(async (session, write) => {
      const { ruck } = session;
      if (!ruck)
        throw new AgentError('nothing', 'the ruck is empty', ['fill it with git agent send, or git agent ruck --from']);
      const wishes = { message: (flags.m ?? message)?.trim() || undefined, branch: flags.branch, settings };
      const saved = await commitRuck(fx, ruck, wishes, (next) => write({ ...session, ruck: next }));
      const report = ruck.report ?? EMPTY_REPORT;
      formatReport(report).forEach(fx.ui.note);
      const json = { ...saved, files: pathsOf(ruck.changes), report };
      return { text: `${saved.branch}\n`, json, proposal: saved.branch };
    }),
});
