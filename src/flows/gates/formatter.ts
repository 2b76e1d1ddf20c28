import { accumulate, pathsOf } from '../../core/changes';
import type { Gate } from './tools';

export const formatterGate: Gate = async ({ settings, trials }, candidate) => {
  if (!settings.formatter || !trials) return {};
  const { files, changes } = candidate;
  const { commit, setUpOn } = await trials.commit(candidate);
  const progress = trials.ui.progress(`formatting: ${settings.formatter}`);
  const { result, texts } = await trials.verify.format(commit, pathsOf(changes), setUpOn).finally(progress.stop);
  if (!result.passed) return { finding: { kind: 'failed', check: result } };
  return {
    unformatted: changes,
    changes: accumulate(
      files,
      changes,
      Array.from(texts, ([path, text]) => ({ path, text })),
    ),
  };
};
