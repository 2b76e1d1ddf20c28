// Reads the built-in prompt texts, and the repository's own templates and rules.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { AgentError, messageOf } from '../core/errors';
import { byPath } from '../core/text/paths';
import { whyUnsendable, type Inspected } from '../core/policy/sending';
import type { Named } from '../core/generate/tags';
import { showPath } from '../core/text/quoting';
import type { LoadedFile } from '../effects/read';
import type { Template } from '../effects/store';
import type { Context } from './context';
import { kindAt } from './disk';
import { inspectFiles } from './git/inspect';
import type { Repository } from './git/repository';
import { followLink } from './rules-link';

const INSTRUCTIONS = /^llm\/code_instructions_/;
const EXAMPLES = /^llm\/code_examples_/;

function instructionsIn({ path, text }: Named): string[] {
  if (!/\.json$/i.test(path)) return [text.replace(/^\ufeff/, '').trim()];
  const wrong = (detail: string): AgentError =>
    new AgentError('usage', `${showPath(path)} must be a JSON array of strings${detail}`);
  let value: unknown;
  try {
    value = JSON.parse(text.replace(/^\ufeff/, ''));
  } catch (error) {
    throw wrong(`: ${messageOf(error)}`);
  }
  const parsed = z.array(z.string()).safeParse(value);
  if (!parsed.success) throw wrong('');
  return parsed.data;
}

/** The repository's templates obey the same sending policy as its other files. */
function ifSendable({ ui }: Context, file: Inspected<LoadedFile>, holdsRules: boolean): Named[] {
  if (!file.fault && !file.withheld) return [{ path: file.path, text: file.text }];
  // Going on without the project's rules would give a wrong commit.
  if (holdsRules && file.fault && ['binary', 'encoding', 'unreadable', 'large'].includes(file.fault))
    throw new AgentError('usage', `${showPath(file.path)} ${whyUnsendable(file)}`);
  ui.warn(`skipped the template ${showPath(file.path)}, which ${whyUnsendable(file)}`);
  return [];
}

async function ownTemplates(repo: Repository, context: Context): Promise<Named[]> {
  const { ui } = context;
  const folder = join(repo.root, 'llm');
  const kind = kindAt(folder);
  if (kind === 'symlink' || kind === 'submodule') ui.warn(`skipped the templates: llm is a ${kind}`);
  if (kind !== 'folder') return [];
  const paths = readdirSync(folder).map((name) => `llm/${name}`);
  const wanted = paths.filter((path) => INSTRUCTIONS.test(path) || EXAMPLES.test(path)).sort(byPath);
  return (await inspectFiles(repo, wanted, true)).flatMap((file) =>
    ifSendable(context, file, INSTRUCTIONS.test(file.path)),
  );
}

async function rulesIn(
  repo: Repository,
  context: Context,
  path: string,
  required: boolean,
): Promise<Named | undefined> {
  if (!required && !kindAt(join(repo.root, path))) return undefined;
  const [file] = await inspectFiles(repo, [followLink(repo.root, path)], true);
  if (file && required && (file.fault || file.withheld)) {
    const kind = !file.fault || file.fault === 'symlink' ? 'policy' : 'usage';
    throw new AgentError(kind, `agent.rules names ${showPath(path)}, which ${whyUnsendable(file)}`, [
      'name a file of the repository, from its root, or give --rules none',
    ]);
  }
  const [rules] = file ? ifSendable(context, file, true) : [];
  return rules && { ...rules, path };
}

export function createTemplate(repo: Repository | undefined, context: Context): Template {
  const builtIn = (name: string): string => readFileSync(join(context.packageRoot, 'llm', `${name}.txt`), 'utf8');
  return {
    builtIn: async (name) => builtIn(name),
    rules: async (path, required) => repo && rulesIn(repo, context, path, required),
    async load() {
      const own = repo ? await ownTemplates(repo, context) : [];
      return {
        builtIn: {
          system: builtIn('system'),
          removal: builtIn('removal'),
          short: builtIn('short'),
          whole: builtIn('whole'),
          part: builtIn('part'),
          edit: builtIn('edit'),
          lines: builtIn('lines'),
          diff: builtIn('diff'),
        },
        instructions: own.filter(({ path }) => INSTRUCTIONS.test(path)).flatMap(instructionsIn),
        examples: own.filter(({ path }) => EXAMPLES.test(path)),
      };
    },
  };
}
