// The order of the search for a fix: which kind of candidate is tried when, and when to give up.
import { faultCount } from '../../../core/fix/progress';
import type { Can } from '../../../effects';
import type { Footing, Search } from './state';
import { locateFault, type Setting } from './suspicion';
import type { ModelSearch } from './with-model';
import { searchWithoutModel } from './without-model';

export interface Plan {
  setting: Setting;
  search: Search;
  model: ModelSearch;
  isSlowModel: boolean;
  /** The least number of laps. */
  tries: number;
}

type ScheduleFx = Can<'read' | 'search' | 'syntax' | 'post'>;

/** While a model can be asked, candidates without one get this long, and no more than a third of what is left. */
const TOOL_SECONDS = 60;
/** A model that has used this much time is slow enough for templates to go ahead of its next batch. */
const SLOW_MODEL_SECONDS = 20;

/** Searches from one footing until a candidate passes or nothing new comes. Gives a better footing, if it finds one. */
async function searchFrom(
  fx: ScheduleFx,
  { setting, search, model, isSlowModel, tries }: Plan,
  footing: Footing,
): Promise<Footing | undefined> {
  const { runner } = search;
  const suspicion = await locateFault(fx, setting, footing);
  const started = runner.secondsLeft;
  let toolSeconds = 0;
  const tryTools = async (): Promise<void> => {
    const seconds = model.hasEnded && model.error ? runner.secondsLeft : Math.min(TOOL_SECONDS, runner.secondsLeft / 3);
    // Under --strict, the doubt that such a candidate carries would refuse it.
    if (search.isOver || seconds <= toolSeconds || setting.config.settings.strict) return;
    toolSeconds = seconds;
    await searchWithoutModel(fx, search, footing, suspicion, { recent: setting.recent, head: fx.read.head, seconds });
  };

  const open = new Set(suspicion.batches);
  // A slow model is a small one, which repeats itself by chance, so it gets more laps to say something new.
  const patience = isSlowModel ? 3 : 1;
  for (let lap = 0, idleLaps = 0; open.size > 0 && (lap < tries || idleLaps < patience); lap += 1) {
    idleLaps += 1;
    for (const batch of open) {
      if (isSlowModel || lap > 0 || started - runner.secondsLeft > SLOW_MODEL_SECONDS) await tryTools();
      if (search.isOver || model.hasEnded) open.clear();
      if (open.size === 0) break;
      const answer = await model.converse({ footing, batch, lookUp: suspicion.lookUp, lap });
      if (answer.footing) return answer.footing;
      if (answer.isNew) idleLaps = 0;
      if (answer.isDeclined) open.delete(batch);
    }
  }
  await tryTools();
  return undefined;
}

/** Gives the last footing. What passed is in the plan's `search`. */
export async function runSearch(fx: ScheduleFx, plan: Plan, start: Footing): Promise<Footing> {
  let footing = start;
  while (!plan.search.isOver) {
    const next = await searchFrom(fx, plan, footing);
    if (!next) break;
    footing = next;
    fx.ui.note(`progress: ${faultCount(next.failure)} left to mend; building on that change`);
  }
  return footing;
}
