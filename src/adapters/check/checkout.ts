// One reusable checkout: runs a command in it, and turns what that printed and wrote into a result.
import { join } from 'node:path';
import { saysCannotStart } from '../../core/check/command';
import { DiagnosticReader, pathResolver } from '../../core/check/diagnostics';
import { sandboxAdvice } from '../../core/check/judge';
import { BoundedLog, LineSplitter } from '../../core/check/log';
import type { CheckResult, TestCase } from '../../core/check/result';
import { invocationFor, withoutReportNotice } from '../../core/check/runners';
import { scriptsIn } from '../../core/check/suggest';
import { TestReader } from '../../core/check/test-output';
import { folderOf } from '../../core/text/paths';
import { withPathArguments } from '../../core/text/quoting';
import { somePaths } from '../../core/text/wording';
import type { Context } from '../context';
import type { Repository } from '../git/repository';
import { removeTree } from '../temporary';
import { entriesOf } from './copy';
import { readReports } from './reports';
import type { Sandbox } from './sandbox';
import { redactorFor } from './secrets';
import { runShell } from './shell';
import { createSite } from './site';
import { Tree } from './tree';

const LABELS = { check: 'the check', setUp: "the check's set-up", formatter: 'the formatter' };

export interface RunOptions {
  paths?: readonly string[];
  /** The files that the change adds, so that diagnostics can name them. */
  changed?: readonly string[];
  only?: readonly TestCase[];
  seconds?: number;
}

export interface Checkout {
  tree: Tree;
  probeFile: string;
  /** Whether the set-up's products are in place, and if it ran without or with a change. */
  setUpOn?: 'base' | 'change';
  run(kind: keyof typeof LABELS, command: string, options?: RunOptions): Promise<CheckResult>;
}

export async function createCheckout(
  repo: Repository,
  context: Context,
  sandbox: Sandbox | undefined,
): Promise<Checkout> {
  const { settings, signal } = context;
  const site = await createSite(repo, context, sandbox);
  const { replica, outbox, fromRoot } = site;
  const tree = new Tree(repo, replica);
  const redact = await redactorFor(repo, replica, context.env);
  const files = [...replica.sources].flatMap(([path, { isFolder }]) =>
    isFolder || /(^|\/)\.git\//.test(path) ? [] : path,
  );
  const resolveCopied = pathResolver(files);
  const projects = files.filter((path) => /(^|\/)(pom\.xml|build\.gradle(\.kts)?)$/.test(path)).map(folderOf);

  const run: Checkout['run'] = async (kind, command, { paths = [], changed = [], only, seconds } = {}) => {
    for (const { name } of entriesOf(outbox)) removeTree(join(outbox, name));
    const scripts = scriptsIn(new TextDecoder().decode(tree.read('package.json')?.bytes));
    const invocation = kind === 'check' ? invocationFor(command, { folder: outbox, scripts, only }) : undefined;
    const job = site.jobFor(withPathArguments(invocation?.command ?? command), kind === 'setUp');
    const resolveAdded = pathResolver(changed.filter((path) => !replica.sources.has(path)));
    const [log, testReader] = [new BoundedLog(), new TestReader()];
    const diagnosticReader = new DiagnosticReader((text) => resolveCopied(text) ?? resolveAdded(text));
    const lines = new LineSplitter((raw) => {
      const line = fromRoot(withoutReportNotice(testReader.add(raw)));
      if (line === '') return;
      log.add(line);
      diagnosticReader.add(line);
    });

    const started = Date.now();
    const { ending, ...outcome } = await runShell({
      ...job,
      env: {
        ...job.env,
        PYTEST_ADDOPTS: [invocation?.pytestOptions, job.env.PYTEST_ADDOPTS].join(' ').trim() || undefined,
      },
      args: paths.map((path) => (path.startsWith('-') ? `./${path}` : path)),
      seconds: seconds ?? settings.checkTimeout,
      signal,
      onOutput: (text) => lines.push(text),
    });
    lines.end();

    const output = redact(log.text());
    const folders = [...new Set(projects)].map((project) => join(replica.root, project));
    const tests = testReader.results(await readReports(outbox, folders, started));
    const clean = (text: string): string => redact(fromRoot(text));
    const advice = [
      sandbox ? sandboxAdvice(output, kind === 'setUp' || settings.sandbox === 'network') : '',
      replica.leftOut.length > 0
        ? `; the checkout lacks ${somePaths(replica.leftOut)}, which is too large to copy`
        : '',
    ];
    return {
      ...outcome,
      command,
      summary: `${LABELS[kind]} ${ending}${outcome.passed ? '' : advice.join('')}`,
      output,
      tests: tests && {
        ...tests,
        cases: tests.cases.map((test) => ({ ...test, suite: clean(test.suite), name: clean(test.name) })),
      },
      diagnostics: diagnosticReader.diagnostics().map((one) => ({ ...one, message: redact(one.message) })),
      narrowed: invocation?.narrowed,
      cannotStart: !outcome.passed && !tests && saysCannotStart(output),
      sandbox: sandbox ? settings.sandbox : 'off',
      head: repo.head,
    };
  };

  return { tree, run, probeFile: join(outbox, 'probes') };
}
