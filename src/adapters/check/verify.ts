import { join } from 'node:path';
import { describeCheck } from '../../core/check/output';
import { AgentError } from '../../core/errors';
import type { CheckResult } from '../../core/check/result';
import type { Verify } from '../../effects/verify';
import type { Context } from '../context';
import { statAt } from '../disk';
import { writeNotes } from '../git/notes';
import type { Repository } from '../git/repository';
import { writeReport } from '../store/reports';
import { createCheckout, type Checkout } from './checkout';

const NOTHING_TO_FORMAT: CheckResult = {
  command: '',
  passed: true,
  summary: 'there was no file to format',
  output: '',
};

function required(command: string | undefined, setting: string, example: string): string {
  if (command) return command;
  throw new AgentError('usage', `there is no ${setting} command`, [
    `give --${setting} CMD, or: git config agent.${setting} '${example}'`,
  ]);
}

export function createVerify(repo: Repository, context: Context): Verify {
  const { settings, ui } = context;
  const idle: Checkout[] = [];

  /** Calls that overlap get a checkout each. One in which a step threw is not used again. */
  async function inCheckout<T>(first: string, step: (checkout: Checkout) => Promise<T>): Promise<T> {
    const checkout = idle.pop() ?? (await createCheckout(repo, context, first));
    const outcome = await step(checkout);
    idle.push(checkout);
    return outcome;
  }

  /** Brings the checkout to `commit`, set up on `base`. Gives the set-up's failure, if `commit` can be the cause. */
  async function prepare(checkout: Checkout, commit: string, base = commit): Promise<CheckResult | undefined> {
    const failure = checkout.setUpOn() === base ? undefined : await checkout.setUp(base);
    if (failure && base !== commit) throw new AgentError('check', describeCheck(failure));
    if (!failure) await checkout.moveTo(commit);
    return failure;
  }

  const filesAmong = ({ root }: Checkout, paths: readonly string[]): string[] =>
    paths.filter((path) => statAt(join(root, path))?.isFile());

  const check: Verify['check'] = async (commit, paths = [], setUpOn) => {
    const command = required(settings.check, 'check', 'npm test');
    return inCheckout(setUpOn ?? commit, async (checkout) => {
      const failure = await prepare(checkout, commit, setUpOn);
      if (failure) return failure;
      // A linter fails on a deleted file, but with no path at all it might read stdin and pass.
      const files = filesAmong(checkout, paths);
      return checkout.run('the check', command, files.length > 0 ? files : paths);
    });
  };

  return {
    check,
    async format(commit, paths, setUpOn) {
      const command = required(settings.formatter, 'formatter', 'npx prettier --write {}');
      return inCheckout(setUpOn ?? commit, async (checkout) => {
        // A formatter needs only the tools that a set-up installs, so any earlier set-up serves.
        const failure = await prepare(checkout, commit, setUpOn ?? checkout.setUpOn());
        const files = filesAmong(checkout, paths);
        const result =
          failure ?? (files.length > 0 ? await checkout.run('the formatter', command, files) : NOTHING_TO_FORMAT);
        return { result, texts: result.passed ? await checkout.stored(files) : new Map<string, string>() };
      });
    },
    record({ branch, commit }, notes, report) {
      writeReport(repo.commonDir, ui, commit, report);
      return writeNotes(repo, ui, branch, notes);
    },
  };
}
