// A request: a task with all else that its prompt is made from.
import type { Templates } from '../../core/generate/prompt';
import type { Named } from '../../core/generate/tags';
import type { Offer } from '../../core/operations/offer';
import type { Settings } from '../../core/settings';
import type { View } from '../../core/task/files';
import type { Task } from '../../core/task/task';
import type { Refactorer } from '../generate/operations';
import type { PromptConfig } from './prompt-config';

export interface Request extends Task {
  view: View;
  templates: Templates;
  rules: readonly Named[];
  settings: Settings;
  /** Carries out the operations that a reply names. */
  refactorer?: Refactorer;
  /** The operations that the prompt offers. */
  operations?: Offer;
}

export async function requestFor(
  { rulesFor, templates, settings }: PromptConfig,
  task: Task,
  view: View,
): Promise<Request> {
  // A file that is shown anyway, as one that the model is to edit, is not sent twice.
  const isShown = ({ path }: Named): boolean => view.files.some((file) => file.path === path && !file.ranges);
  return { ...task, templates, settings, view, rules: (await rulesFor(view.files)).filter((file) => !isShown(file)) };
}
