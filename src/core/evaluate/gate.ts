// What a gate is given, and what it answers.
import type { CheckResult } from '../check/result';
import type { ShownFile } from '../task/files';
import type { Annotation } from './report';

/** One changed file. `before` is absent for a new file, and `after` for a deleted one. */
export interface FileDiff {
  path: string;
  before?: string;
  after?: string;
}

export interface SourceFile {
  path: string;
  text: string;
  /** False for a likely secret or a filtered file. A message may name it, but never quote it. */
  sendable: boolean;
}

/** The whole repository, with the change applied. */
export interface Codebase {
  /** The commit that holds the unchanged files. Without one they are in the working tree. */
  commit?: string;
  paths(): Promise<string[]>;
  /** The files that hold any of these fixed texts. With `asWords`, only where it is a whole word. */
  filesHolding(texts: readonly string[], asWords?: boolean): Promise<string[]>;
  /** For each of these whole words, the files that hold it. It is one search, however many they are. */
  findWords(words: readonly string[]): Promise<Map<string, string[]>>;
  /** Leaves out what is missing or is not UTF-8 text. */
  load(paths: readonly string[]): Promise<SourceFile[]>;
}

export interface GateInput {
  /** Empty where there is none, as in the review of a person's commit. */
  instruction: string;
  diffs: readonly FileDiff[];
  /** What the model saw; empty in a review. */
  shown: readonly ShownFile[];
  codebase: Codebase;
  /** Present where the change must pass a check. `failure` is the failed run that it is meant to mend. */
  check?: {
    command: string;
    failure?: CheckResult;
    /** An earlier candidate caused that failure; the user did not start from it. */
    isOwnFailure?: boolean;
  };
}

export interface GateAnnotation extends Omit<Annotation, 'gate'> {
  /** Other files whose text it depends on, such as the one that should define a name. */
  related?: string[];
  /** It rests on a grammar, which may lag its language, so a passing check or a language server overrules it. */
  tentative?: boolean;
}

export interface GateResult {
  findings?: GateAnnotation[];
  doubts?: GateAnnotation[];
  /** The changed files in which a language server saw no new error. */
  accepted?: string[];
}

/** The gates that ask whether a change is what was meant. The others ask whether the code still works. */
export const INTENT_GATES = ['collateral', 'instruction', 'hollow'] as const;
