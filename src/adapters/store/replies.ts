// Stores the newest raw replies.
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../core/errors';
import { LIMITS } from '../../core/limits';
import { newStamp } from '../../core/proposal/message';
import type { Replies } from '../../effects/store';
import type { Context } from '../context';
import type { Repository } from '../git/repository';
import { createSteps } from './steps';
import { privateFolder, replaceFile } from './stored';

export const createReplies = ({ commonDir }: Repository, { ui }: Context): Replies => ({
  ...createSteps(commonDir),
  async keep(text) {
    try {
      const folder = privateFolder(commonDir, 'replies');
      const file = join(folder, `${newStamp()}.txt`);
      const oldest = readdirSync(folder)
        .sort()
        .slice(0, 1 - LIMITS.storedReplies);
      for (const name of oldest) rmSync(join(folder, name), { force: true });
      replaceFile(file, text);
      return file;
    } catch (error) {
      ui.warn(`could not store the reply (${messageOf(error)}), so here it is:`);
      ui.aside(`${text}\n`);
      return undefined;
    }
  },
});
