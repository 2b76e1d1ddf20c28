// The locate step of `run`: typed paths, finding, and a follow-up's proposal, in any combination.
import { pathsOf } from '../../core/task/changes';
import type { UserInput } from '../../core/task/task';
import type { Can } from '../../effects';
import type { Places } from '../pipeline';
import type { PromptConfig } from '../task/prompt-config';
import { viewOfPaths } from '../view/gather';
import { failedCheckOf, viewOnto, withoutCreatedPaths } from '../view/onto';
import { viewByFinding } from './locate';
import { lookUpBeyond } from './look-up';
import type { FindFx } from './rank';
import { refuseHalfChange, warnUnwritable } from './unwritable';

export interface RunTarget {
  paths: readonly string[];
  /** The typed paths of --with. */
  context: readonly string[];
  onto?: string;
  finds: boolean;
  /** It needs no path, as a follow-up does not. */
  hasOwnFiles: boolean;
}

/** The `attachments` are evidence beside the user's own. */
export async function locateForRun(
  fx: FindFx & Can<'post'>,
  config: PromptConfig,
  input: UserInput,
  { paths, context, onto, finds, hasOwnFiles }: RunTarget,
): Promise<Places & Pick<UserInput, 'attachments'>> {
  const { scope } = config;
  const typed = onto === undefined ? paths : await withoutCreatedPaths(fx, onto, paths);
  const chosen: Places & { within?: ReadonlySet<string> } = finds
    ? await viewByFinding(fx, config, input, { paths: typed, context, mayFindNothing: hasOwnFiles })
    : { view: await viewOfPaths(fx, scope, typed, context) };
  const view = onto === undefined ? chosen.view : await viewOnto(fx, onto, chosen.view);
  await refuseHalfChange(fx, scope, input.instruction, view);
  if (!view.onto) return { view, lookUp: chosen.lookUp, attachments: [] };

  const [shown, given] = [pathsOf(view.files), new Set(pathsOf(chosen.view.files))];
  warnUnwritable(
    fx,
    scope,
    shown.filter((path) => !given.has(path)),
  );
  const readOnly = new Set(pathsOf(view.files.filter((file) => file.readOnly)));
  const lookUp = await lookUpBeyond(fx, config, input, {
    commit: view.onto.commit,
    within: chosen.within && new Set([...chosen.within, ...shown]),
    // Whoever gives paths has said what may change.
    isFixed: (path) => readOnly.has(path) || typed.length > 0,
  });
  return { view, lookUp, attachments: failedCheckOf(fx, view) };
}
