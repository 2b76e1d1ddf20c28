// The candidates in which a model writes a short, documented function anew, without seeing its body.
import { buildBodyPrompt, findBody, withBodyFrom, type Body } from '../../../core/fix/bodies';
import { SMALL_FILE_CHARS } from '../../../core/generate/format';
import { answerOf } from '../../../core/reply';
import type { ShownFile } from '../../../core/task/files';
import { contains } from '../../../core/text/lines';
import type { Can } from '../../../effects';
import type { Ask } from '../../generate/converse';
import { combineSteps, onFooting, type FixSearch, type Footing } from './state';
import type { Suspicion } from './suspicion';

export interface Rewritable {
  /** Whole if it is small, and else with the function as its one part. */
  file: ShownFile;
  name: string;
  body: Body;
}

/** Only so many of the best places are likely enough. */
const MOST_PLACES = 2;

export async function listRewritable(
  { syntax }: Can<'syntax'>,
  { files, excerpts }: Suspicion,
  footing: Footing,
): Promise<Rewritable[]> {
  const found: Rewritable[] = [];
  for (const { path, name, outer } of excerpts.slice(0, MOST_PLACES)) {
    const located = files.find(({ file }) => file.path === path)?.file;
    if (!located || !name || !outer || found.some((one) => one.name === name)) continue;
    const file = onFooting(footing, located);
    if (file.ranges?.every((part) => !contains(part, outer))) continue;
    const body = await syntax.readTree(path, file.text, (root) => findBody(root, file.text, outer));
    // In a small file, the documentation may stand anywhere.
    const isSmall = !file.ranges && file.text.length <= SMALL_FILE_CHARS;
    const hasComments = isSmall && !!(await syntax.outline(path, file.text))?.comments.length;
    if (body && (body.isDocumented || hasComments))
      found.push({ file: isSmall ? file : { ...file, ranges: [outer] }, name, body });
  }
  return found;
}

/** Asks once, and has the result judged. Gives the file's new text, or undefined for a reply that holds none. */
export async function tryRewrite(
  fx: Can<'read' | 'template'>,
  search: FixSearch,
  footing: Footing,
  { file, name, body }: Rewritable,
  { ask, constrain, context }: { ask: Ask; constrain: boolean; context: readonly ShownFile[] },
): Promise<string | undefined> {
  const { path, mode } = file;
  const reply = await ask(buildBodyPrompt(await fx.template.builtIn('body'), file, body, name, constrain), 0);
  const text = reply.cutOff ? undefined : withBodyFrom(answerOf(reply.text), file.text, body);
  if (text === undefined || text === file.text) return undefined;
  const message = `the model wrote ${name} anew from its documentation, so what the check does not test may be lost`;
  const candidate = {
    view: { head: fx.read.head, files: [...context.filter((other) => other.path !== path), file] },
    changes: [{ path, after: { text, mode } }],
    author: reply.model,
    caveats: [],
    doubts: [{ path, line: body.header[0], message }],
    origins: ['the model, writing a function anew'],
  };
  const result = await search.runner.screen(combineSteps(footing, candidate).changes, footing.failure);
  if (result.passed) await search.judge(footing, candidate);
  return text;
}
