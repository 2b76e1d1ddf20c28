// Places a reply's edits in the files that the model was shown.
import type { ReplyResult } from '../../core/reply';
import { applyToShown } from '../../core/reply/parts/apply';
import type { ShownFile } from '../../core/task/files';
import type { Can } from '../../effects';

export const placeReply = async (
  _fx: Can<'syntax'>,
  reply: string,
  files: readonly ShownFile[],
  instruction: string,
): Promise<ReplyResult> => applyToShown(reply, files, instruction);
