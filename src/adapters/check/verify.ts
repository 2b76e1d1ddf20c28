import { AgentError } from '../../core/errors';
import { withPathArgument } from '../../core/quoting';
import { describeCheck } from '../../core/check-output';
import type { CheckResult, Verify } from '../../effects/verify';
import type { Context } from '../context';
import { writeNotes } from '../git/notes';
import type { Repository } from '../git/repository';
import { createCheckout, type Checkout } from './checkout';

export function createVerify(repo: Repository, context: Context): Verify {
  const { settings, ui } = context;
  const idle: Checkout[] = [];

  function command(): string {
    if (settings.check) return settings.check;
    throw new AgentError('usage', 'there is no check command', [
      "give --check CMD, or: git config agent.check 'npm test'",
    ]);
  }

  async function setUpFailure(checkout: Checkout): Promise<CheckResult | undefined> {
    const result = settings.checkSetup ? await checkout.run("the check's set-up", settings.checkSetup) : undefined;
    return result?.passed ? undefined : result;
  }

  async function reusable(base: string): Promise<Checkout> {
    const checkout = await createCheckout(repo, context, base);
    const failure = await setUpFailure(checkout);
    if (failure) throw new AgentError('check', describeCheck(failure));
    await checkout.keepUntracked();
    return checkout;
  }

  return {
    async check(commit) {
      const check = command();
      const checkout = await createCheckout(repo, context, commit);
      try {
        return (await setUpFailure(checkout)) ?? (await checkout.run('the check', check));
      } finally {
        checkout.remove();
      }
    },
    async checkFile(base, commit, path) {
      const checkout = idle.pop() ?? (await reusable(base));
      await checkout.switchTo(commit);
      const result = await checkout.run('the check', withPathArgument(command()), [
        path.startsWith('-') ? `./${path}` : path,
      ]);
      idle.push(checkout);
      return result;
    },
    record: (branch, notes) => writeNotes(repo, ui, branch, notes),
  };
}
