// What each effect does, in the words of the man pages.
import type { EffectName } from '../../effects';

export const EFFECTS: Record<EffectName, string> = {
  read: 'reads the working tree, commits and branches',
  diff: 'runs git diff with your flags',
  search: 'searches the working tree and the recent history',
  syntax: 'parses source files, with the parsers that come in the package',
  languages: 'runs the installed language servers on a temporary copy of the source files',
  input: 'reads stdin and the files that you name',
  state: 'reads and writes the session file',
  template: 'reads the prompt templates',
  post: 'talks to the model',
  replies: 'stores raw replies in the git directory',
  journal: "stores an each job's progress in the git directory",
  save: 'writes commits, branches and their descriptions',
  worktree: 'writes working files, and on request the index and a commit on the current branch',
  verify: 'runs your check command in a throw-away checkout, and records the result',
  embedded: 'reads which model setup local chose',
  inspect: 'reads your git identity, and sends test requests to the model',
  configure:
    'writes git config, links the man pages, and downloads a model, its engine and language servers to your cache folder',
  shell: 'runs other git agent commands, each with its own effects',
};
