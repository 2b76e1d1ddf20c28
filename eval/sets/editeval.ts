// EditEval: an instruction for one short Python file, with tests that the contender does not see.
import { join } from 'node:path';
import * as z from 'zod/mini';
import type { TaskSet } from '../task';
import { readJsonLines, shuffledAndSplit, smallWorkspace } from './support';

const row = z.object({
  task_id: z.string(),
  instruction: z.string(),
  context: z.nullish(z.string()),
  input: z.string(),
  test: z.string(),
});

const FILE = 'main.py';

const MARKER = '{{Code}}';

type Row = z.infer<typeof row>;

/** Some tasks' code stands inside a larger program. Other contexts quote the code for the tests, and stay hidden. */
const isPartOfProgram = ({ context }: Row): boolean =>
  context?.split(MARKER).length === 2 && !context.includes('edited_code');

const programOf = (task: Row): string =>
  (isPartOfProgram(task) && task.context?.replace(MARKER, () => task.input)) || task.input;

function hiddenTest(task: Row): string {
  const wrapper = !isPartOfProgram(task) && task.context?.includes(MARKER) ? task.context : MARKER;
  return `exec(${JSON.stringify(wrapper)}.replace('${MARKER}', open('${FILE}').read()))\n${task.test}\ncheck()\n`;
}

export const editEval: TaskSet = {
  source: 'qishenghu/InstructCoder',
  terms: { rounds: 3, maxTokens: 1024, seconds: 480 },
  modules: ['numpy', 'wtforms'],
  load: (clone) =>
    shuffledAndSplit(
      readJsonLines(join(clone, 'edit_eval', 'edit_eval.jsonl'), row).map((task) => ({
        name: task.task_id,
        instruction: task.instruction.trim(),
        paths: [FILE],
        finds: false,
        size: programOf(task).length,
        prepare: smallWorkspace(
          { [FILE]: `${programOf(task).trim()}\n` },
          { 'hidden.py': hiddenTest(task) },
          'python3 -B hidden.py',
        ),
      })),
    ),
};
