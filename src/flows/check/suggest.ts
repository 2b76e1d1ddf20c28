// Advises the user of the repository's likely check. It sets nothing.
import { CHECK_MANIFESTS, likelyCheck } from '../../core/check/suggest';
import { shellWord } from '../../core/text/quoting';
import type { Can } from '../../effects';

/** For a repository in which agent.check is not set. Undefined where its files give no clue. */
export async function suggestCheck({ read }: Can<'read'>): Promise<string | undefined> {
  const [paths, files] = await Promise.all([read.filesIn(['.']), read.load(CHECK_MANIFESTS)]);
  const command = likelyCheck(paths, new Map(files.flatMap((file) => (file.fault ? [] : [[file.path, file.text]]))));
  return command && `no check is set; to test every proposal: git config agent.check ${shellWord(command)}`;
}
