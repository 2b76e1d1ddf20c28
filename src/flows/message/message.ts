// `message`: has the model write a commit message for the staged change.
import { AgentError } from '../../core/errors';
import { mostRepairs } from '../../core/generate/repairs';
import { buildMessagePrompt, messageIn } from '../../core/generate/describe';
import { tagged } from '../../core/generate/tags';
import type { Range } from '../../core/merge/tree';
import { fitChange, type ChangedFile } from '../../core/message/fit';
import { describeStyle } from '../../core/message/style';
import { CHARS_PER_TOKEN, type Prompt } from '../../core/model/exchange';
import { estimatePrompt } from '../../core/model/window';
import { answerOf } from '../../core/reply';
import type { Settings } from '../../core/settings';
import { filesByPath, pathsOf } from '../../core/task/changes';
import { firstLine, shorten, somePaths } from '../../core/text/wording';
import type { Can } from '../../effects';
import { converse, type Meter } from '../generate/converse';
import { USUAL_WINDOW } from '../locate/room';
import { RECENT_SUBJECTS } from '../proposal/describe';
import { diffsIn } from '../proposal/diffs';

export interface Written {
  message: string;
  model: string;
  files: string[];
  /** The files whose patch did not fit the window in full. */
  summarised: string[];
  /** The files that may not be sent, or are not text. The model saw only their names. */
  leftOut: string[];
}

/** The user reads the message before it is committed, so a subject that is a little long is no failure. */
const LONGEST_SUBJECT = 100;
/** A diff takes more tokens than its length suggests, and the reply needs room too. */
const SHARE_OF_WINDOW = 0.6;
const LONGEST_REMARK = 200;

/** A renamed file counts once, and is hidden if either of its names is. */
async function readChange(fx: Can<'read'>, range: Range): Promise<ChangedFile[]> {
  const [{ diffs, others }, renames] = await Promise.all([diffsIn(fx, range), fx.read.renames(range)]);
  const files = filesByPath<ChangedFile>([
    ...diffs.map((diff) => (diff.sendable ? diff : { path: diff.path, hidden: 'a likely secret or filtered' })),
    ...others.map((path) => ({ path, hidden: 'not UTF-8 text' })),
  ]);
  for (const [from, path] of renames) {
    const [old, fresh] = [files.get(from), files.get(path)];
    files.delete(from);
    files.set(path, {
      path,
      renamedFrom: from,
      before: old?.before,
      after: fresh?.after,
      hidden: old?.hidden ?? fresh?.hidden,
    });
  }
  return [...files.values()];
}

export async function writeMessage(
  fx: Can<'read' | 'template' | 'post'>,
  settings: Pick<Settings, 'retries'>,
  meter: Meter,
): Promise<Written> {
  const files = await readChange(fx, await fx.read.stagedRange());
  if (files.length === 0) throw new AgentError('nothing', 'nothing is staged', ['stage a change with git add']);
  const [system, recent, window = USUAL_WINDOW] = await Promise.all([
    fx.template.builtIn('message'),
    fx.read.recentMessages(RECENT_SUBJECTS),
    fx.post.window(),
  ]);
  const subjects = recent.map((message) => shorten(firstLine(message), LONGEST_SUBJECT));
  const promptFor = (change: string): Prompt =>
    buildMessagePrompt(system, subjects, [tagged('change', change), describeStyle(recent)]);
  const room = (window * SHARE_OF_WINDOW - estimatePrompt(promptFor(''))) * CHARS_PER_TOKEN;
  const { text, summarised } = fitChange(files, room);

  for (const reason of new Set(files.flatMap(({ hidden }) => hidden ?? [])))
    fx.ui.warn(
      `only named to the model, as ${reason}: ${somePaths(pathsOf(files.filter(({ hidden }) => hidden === reason)))}`,
    );
  if (summarised.length > 0)
    fx.ui.warn(
      `the diff is too large for the window of ${window} tokens, so it is summarised for ${somePaths(summarised)}`,
    );

  for (let attempt = 0; ; attempt += 1) {
    const completion = await converse(fx, promptFor(text), { attempt });
    meter.add(completion);
    const answer = answerOf(completion.text);
    const message = completion.cutOff ? undefined : messageIn(answer, subjects, LONGEST_SUBJECT);
    const leftOut = pathsOf(files.filter(({ hidden }) => hidden));
    if (message) return { message, model: completion.model, files: pathsOf(files), summarised, leftOut };
    if (attempt < mostRepairs(settings)) continue;
    throw completion.cutOff
      ? new AgentError('reply', 'the message was cut off at the token limit', ['raise --max-tokens'])
      : new AgentError('reply', `the answer is no new commit message: ${shorten(firstLine(answer), LONGEST_REMARK)}`, [
          'try again, or with another --model',
        ]);
  }
}
