// The verify effect: a pool of checkouts, and the order of set-up, change and command in each.
import { relative } from 'node:path';
import { requiredPrograms, startFailure } from '../../core/check/command';
import { describeCheck } from '../../core/check/output';
import type { CheckResult } from '../../core/check/result';
import { AgentError } from '../../core/errors';
import { pathsOf } from '../../core/task/changes';
import { shellWord, showPath } from '../../core/text/quoting';
import { PROBE_FILE, type CheckedChange, type Verify } from '../../effects/verify';
import type { Context } from '../context';
import { textFault } from '../disk';
import { writeNotes } from '../git/notes';
import { readObjects } from '../git/objects';
import type { Repository } from '../git/repository';
import { writeReport } from '../store/reports';
import { createCheckout, type Checkout } from './checkout';
import { readLeftFile } from './reports';
import { findSandbox, type Sandbox } from './sandbox';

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

/** Says once where and how the commands will run, if that is not what the user would assume. */
function chooseSandbox(repo: Repository, { settings, env, cwd, ui }: Context): Sandbox | undefined {
  const here = relative(repo.root, cwd);
  const name = settings.check ? 'check' : 'formatter';
  if (here) ui.note(`the ${name} runs at the repository's root, not in ${showPath(here)}`);
  const found = settings.sandbox === 'off' ? undefined : findSandbox(env, repo.root);
  if (typeof found !== 'string') return found;
  ui.note(`the ${name} runs unconfined: ${found}`);
  return undefined;
}

/** A script that fails if the command has a syntax error, or needs a program that is not there. */
const startTest = (command: string, programs: readonly string[]): string =>
  [
    `(eval ${shellWord(`set -n\n${command}`)}) || exit`,
    ...programs.map((program) => {
      const test = program.includes('/') ? 'test -x' : 'command -v';
      return `${test} ${program} >/dev/null || { echo '${program}: not found, or not executable'; exit 127; }`;
    }),
  ].join('\n');

const withProbeFile = (changes: readonly CheckedChange[], file: string): CheckedChange[] =>
  changes.map(({ path, after }) => ({
    path,
    after:
      after && 'text' in after
        ? { ...after, text: after.text.replaceAll(PROBE_FILE, file.replaceAll('\\', '/')) }
        : after,
  }));

export function createVerify(repo: Repository, context: Context): Verify {
  const { settings, ui } = context;
  const idle: Checkout[] = [];
  let chosen: { sandbox: Sandbox | undefined } | undefined;
  let prepared: Promise<void> | undefined;

  /** Calls that overlap get a checkout each. One in which a step threw is not used again. */
  async function inCheckout<T>(step: (checkout: Checkout) => Promise<T>): Promise<T> {
    chosen ??= { sandbox: chooseSandbox(repo, context) };
    const checkout = idle.pop() ?? (await createCheckout(repo, context, chosen.sandbox));
    const outcome = await step(checkout);
    idle.push(checkout);
    return outcome;
  }

  /** Makes the checkout hold just these changes, set up. Gives the set-up's failure, if they can be its cause. */
  async function stage(
    checkout: Checkout,
    changes: readonly CheckedChange[],
    setUp: 'base' | 'change' | 'keep',
  ): Promise<CheckResult | undefined> {
    const { tree } = checkout;
    const command =
      setUp === 'keep' || (setUp === 'base' && checkout.setUpOn === 'base') ? undefined : settings.checkSetup;
    if (command) tree.dropSetUp();
    await tree.restore();
    if (setUp === 'change') tree.apply(changes);
    if (command && setUp !== 'keep') {
      const result = await checkout.run('setUp', command);
      checkout.setUpOn = result.passed ? setUp : undefined;
      tree.keepSetUp();
      if (!result.passed && setUp === 'base') throw new AgentError('check', describeCheck(result));
      if (!result.passed) return result;
    }
    if (setUp !== 'change') tree.apply(changes);
    return undefined;
  }

  async function testStart(checkout: Checkout): Promise<void> {
    const commands = { 'set-up': settings.checkSetup, check: settings.check, formatter: settings.formatter };
    for (const [name, command] of Object.entries(commands)) {
      if (!command) continue;
      // A set-up may install the others' programs.
      const programs = settings.checkSetup && name !== 'set-up' ? [] : requiredPrograms(command);
      const { passed, output } = await checkout.run('formatter', startTest(command, programs));
      if (!passed) throw startFailure({ command, output }, name);
    }
  }

  async function storedText(path: string, bytes: Buffer): Promise<string> {
    const { text } = await repo.git(['-c', 'core.safecrlf=false', 'hash-object', '-w', '--stdin', '--path', path], {
      input: bytes,
    });
    return String((await readObjects(repo, [text.trim()]))[0]);
  }

  return {
    prepare: async () => (settings.check || settings.formatter ? (prepared ??= inCheckout(testStart)) : undefined),
    look: (paths) =>
      inCheckout(async ({ tree }) => {
        await tree.restore();
        return paths.map((path) => tree.read(path));
      }),
    async check(changes, { paths = [], pathByPath, only, seconds, probes, setUpOnce } = {}) {
      const command = required(settings.check, 'check', 'npm test');
      return inCheckout(async (checkout) => {
        const { tree, probeFile } = checkout;
        const staged = probes ? withProbeFile(changes, probeFile) : changes;
        const failure = await stage(checkout, staged, setUpOnce ? 'base' : 'change');
        if (failure) return failure;
        const changed = pathsOf(changes.filter(({ after }) => after));
        // A linter fails on a deleted file, but with no path at all it might read stdin and pass.
        const present = paths.filter((path) => tree.isFile(path));
        const files = present.length > 0 ? present : paths;
        const [first = files, ...others] = pathByPath ? files.map((path) => [path]) : [];
        let result = await checkout.run('check', command, { paths: first, changed, only, seconds });
        for (const next of others)
          if (result.passed) result = await checkout.run('check', command, { paths: next, changed, only, seconds });
        return {
          ...result,
          unread: tree.unread(changed),
          probes: probes ? (readLeftFile(probeFile) ?? '') : undefined,
        };
      });
    },
    async format(changes, { setUpOnce, asStored } = {}) {
      const command = required(settings.formatter, 'formatter', 'npx prettier --write {}');
      const paths = pathsOf(changes.filter(({ after }) => after));
      const texts = new Map<string, string>();
      if (paths.length === 0) return { result: NOTHING_TO_FORMAT, texts };
      return inCheckout(async (checkout) => {
        // A formatter needs only the tools that a set-up installs, so any earlier set-up serves.
        const failure = await stage(checkout, changes, checkout.setUpOn ? 'keep' : setUpOnce ? 'base' : 'change');
        const result = failure ?? (await checkout.run('formatter', command, { paths, changed: paths }));
        for (const { path, after } of result.passed ? changes : []) {
          const file = after && checkout.tree.read(path);
          const bytes = file && Buffer.from(file.bytes);
          if (!bytes || textFault(bytes)) continue;
          const gainedCr = bytes.includes('\r') && 'text' in after && !after.text.includes('\r');
          texts.set(path, asStored && gainedCr ? await storedText(path, bytes) : bytes.toString());
        }
        return { result, texts };
      });
    },
    record({ branch, commit }, notes, report) {
      writeReport(repo.commonDir, ui, commit, report);
      return writeNotes(repo, ui, branch, notes);
    },
  };
}
