// The order of the search for a fix: which kind of candidate is tried when, and when to give up.
import { faultCount, withoutNumbers } from '../../../core/fix/progress';
import type { Can } from '../../../effects';
import type { Batch } from './batches';
import type { FixContext, LocateFx } from './context';
import type { ErrorWork } from './errors';
import { listRewritable, Rewriter } from './rewrites';
import type { Footing, FixSearch } from './state';
import { locateFault } from './suspicion';
import type { ModelSearch } from './with-model';
import { searchWithoutModel } from './without-model';

type SearchFx = LocateFx & Can<'template'>;

export interface SearchPlan {
  context: FixContext;
  search: FixSearch;
  model: ModelSearch;
  errorWork: ErrorWork;
  /** The least number of laps, in each of which the model is shown every batch. */
  tries: number;
}

/**
 * While a model can be asked, candidates without one get this much more in each lap, or as long as the model has had,
 * up to a third of what is left.
 */
const TOOL_SECONDS = 60;
/** A slow model is a small one, which repeats itself by chance, so it gets more laps to say something new. */
const IDLE_LAPS = { slow: 3, fast: 1 };

/** A slow model writes a function anew this often in the time that one conversation takes. */
const REWRITES_PER_LAP = 6;

const errorsOf = ({ output }: Batch): string => withoutNumbers(output);

/**
 * Searches from one footing until a candidate passes or nothing new comes. Gives a better footing, if it finds one.
 * `stuck` holds the lists of errors at which the model has failed, which go last.
 */
async function searchFrom(
  fx: SearchFx,
  { context, search, model, errorWork, tries }: SearchPlan,
  footing: Footing,
  stuck: Set<string>,
): Promise<Footing | undefined> {
  const { runner } = search;
  const suspicion = await locateFault(fx, context, footing);
  let toolSeconds = 0;
  const tryTools = async (lap = 0): Promise<void> => {
    const share = Math.min(Math.max(TOOL_SECONDS * (lap + 1), model.seconds), runner.secondsLeft / 3);
    const seconds = model.hasEnded && model.error ? runner.secondsLeft : share;
    // Under --strict, the doubt that such a candidate carries would refuse it.
    if (search.isOver || seconds <= toolSeconds || context.config.settings.strict) return;
    toolSeconds = seconds;
    await searchWithoutModel(fx, search, footing, suspicion, { recent: context.recent, head: fx.read.head, seconds });
  };

  const isStuck = (batch: Batch): number => Number(stuck.has(errorsOf(batch)));
  const open = new Set(suspicion.batches.toSorted((a, b) => isStuck(a) - isStuck(b)));
  const functions = context.config.settings.strict ? [] : await listRewritable(fx, suspicion, footing);
  const { constrain } = context.config.settings;
  const rewriter = new Rewriter(fx, search, model, { footing, functions, context: suspicion.readOnly, constrain });
  let rewrittenIn = -1;
  for (let lap = 0, idleLaps = 0; lap < tries || idleLaps < IDLE_LAPS[model.isSlow ? 'slow' : 'fast']; lap += 1) {
    idleLaps += 1;
    for (const batch of open) {
      const mended = await errorWork.mendOne(footing, suspicion.errors);
      if (mended) return mended;
      if (model.isSlow || lap > 0) await tryTools(lap);
      if (model.isSlow && rewrittenIn < lap) {
        rewrittenIn = lap;
        if (await rewriter.sample(REWRITES_PER_LAP)) idleLaps = 0;
      }
      if (search.isOver || model.hasEnded) break;
      const answer = await model.converse({ footing, batch, lookUp: suspicion.lookUp, lap });
      if (answer.footing) return answer.footing;
      stuck.add(errorsOf(batch));
      if (answer.isNew) idleLaps = 0;
      if (answer.isDeclined) open.delete(batch);
    }
  }
  // Where the model has explained that all the code is right, a template that passes would only fit a wrong test.
  if (open.size > 0 || suspicion.batches.length === 0) await tryTools();
  return undefined;
}

/** Gives the last footing. What passed is in the plan's `search`. */
export async function runSearch(fx: SearchFx, plan: SearchPlan, start: Footing): Promise<Footing> {
  const stuck = new Set<string>();
  let footing = start;
  while (!plan.search.isOver) {
    const next = await searchFrom(fx, plan, footing, stuck);
    if (!next) break;
    footing = next;
    fx.ui.note(`that mends a part, and is built on: ${faultCount(next.failure)} still to mend`);
  }
  return footing;
}
