// The sets of tasks, by name.
import { packages } from '../tasks';
import { editEval } from './editeval';
import { humanEvalFixJs, humanEvalFixPython } from './humanevalfix';
import { quixBugs } from './quixbugs';
import { refactorBench } from './refactorbench';

export const SETS = {
  packages,
  editeval: editEval,
  quixbugs: quixBugs,
  humanevalfix: humanEvalFixJs,
  'humanevalfix-py': humanEvalFixPython,
  refactorbench: refactorBench,
};
