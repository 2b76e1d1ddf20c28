import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { AgentError, messageOf } from '../core/errors';
import { byPath } from '../core/paths';
import { reasonToKeep, UNSENDABLE } from '../core/policy/sending';
import type { Named } from '../core/prompt/build';
import { showPath } from '../core/quoting';
import type { Template } from '../effects/store';
import type { Context } from './context';
import { kindAt } from './disk';
import { inspectFiles } from './git/inspect';
import type { Repository } from './git/repository';

const INSTRUCTIONS = /^llm\/code_instructions_.*\.json$/s;
const EXAMPLES = /^llm\/code_examples_/;

function instructionsIn({ path, text }: Named): string[] {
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
async function ownTemplates(repo: Repository, { ui }: Context): Promise<Named[]> {
  const folder = join(repo.root, 'llm');
  const kind = kindAt(folder);
  if (kind === 'symlink' || kind === 'submodule') ui.warn(`skipped the templates: llm is a ${kind}`);
  if (kind !== 'folder') return [];
  const paths = readdirSync(folder).map((name) => `llm/${name}`);
  const wanted = paths.filter((path) => INSTRUCTIONS.test(path) || EXAMPLES.test(path)).sort(byPath);
  return (await inspectFiles(repo, wanted, true)).flatMap((file) => {
    if (!file.fault && !file.withheld) return [file];
    // Going on without the project's rules would give a wrong commit.
    if (
      file.fault &&
      INSTRUCTIONS.test(file.path) &&
      ['binary', 'encoding', 'unreadable', 'large'].includes(file.fault)
    ) {
      throw new AgentError('usage', `${showPath(file.path)} ${UNSENDABLE[file.fault]}`);
    }
    ui.warn(`skipped the template ${showPath(file.path)}, which ${reasonToKeep(file)}`);
    return [];
  });
}

export function createTemplate(repo: Repository | undefined, context: Context): Template {
  const builtIn = (name: string): string => readFileSync(join(context.packageRoot, 'llm', `${name}.txt`), 'utf8');
  return {
    builtIn: async (name) => builtIn(name),
    async load() {
      const own = repo ? await ownTemplates(repo, context) : [];
      return {
        builtIn: {
          system: builtIn('system'),
          example: builtIn('example'),
          whole: builtIn('whole'),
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
