import { pathsOf } from '../../core/changes';
import type { Gate } from './tools';

export const checkGate: Gate = async ({ settings, trials }, candidate) => {
  if (!settings.check || !trials) return {};
  const { commit, setUpOn, alsoChecked = [] } = await trials.commit(candidate);
  const paths = [...new Set([...pathsOf(candidate.changes), ...alsoChecked])];
  const progress = trials.ui.progress(`checking: ${settings.check}`);
  const check = await trials.verify.check(commit, paths, setUpOn).finally(progress.stop);
  return check.passed ? { check } : { finding: { kind: 'failed', check } };
};
