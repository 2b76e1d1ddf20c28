// The candidates in which a model writes a short, documented function anew, without seeing its body.
import { buildBodyPrompt, findBody, withBodyFrom, type Body } from '../../../core/fix/bodies';
import { SMALL_FILE_CHARS } from '../../../core/generate/format';
import { answerOf } from '../../../core/reply';
import type { ShownFile } from '../../../core/task/files';
import { contains } from '../../../core/text/lines';
import type { Can } from '../../../effects';
import { combineSteps, onFooting, type FixSearch, type Footing } from './state';
import type { Suspicion } from './suspicion';
import type { ModelSearch } from './with-model';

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

/** Asks for these functions in turn, on one footing. */
export class Rewriter {
  private turns = 0;
  private readonly texts = new Set<string>();

  constructor(
    private readonly fx: Can<'read' | 'template'>,
    private readonly search: FixSearch,
    private readonly model: ModelSearch,
    private readonly given: {
      footing: Footing;
      functions: readonly Rewritable[];
      context: readonly ShownFile[];
      constrain: boolean;
    },
  ) {}

  /** Gives whether any result was new. */
  async sample(count: number): Promise<boolean> {
    const { search, model, texts } = this;
    const { functions } = this.given;
    const known = texts.size;
    for (const last = this.turns + count; this.turns < last && !search.isOver && !model.hasEnded; this.turns += 1) {
      const target = functions[this.turns % functions.length];
      if (target) await this.tryOne(target, Math.floor(this.turns / functions.length));
    }
    return texts.size > known;
  }

  private async tryOne({ file, name, body }: Rewritable, attempt: number): Promise<void> {
    const { fx, search } = this;
    const { footing, context, constrain } = this.given;
    const { path, mode } = file;
    fx.ui.note(`asking for ${name} anew${attempt > 0 ? ` (${attempt + 1})` : ''}`);
    const prompt = buildBodyPrompt(await fx.template.builtIn('body'), file, body, name, constrain);
    const reply = await this.model.askAlone(prompt, attempt);
    const text = reply && withBodyFrom(answerOf(reply.text), file.text, body);
    if (!reply || text === undefined || text === file.text) return;
    this.texts.add(text);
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
  }
}
