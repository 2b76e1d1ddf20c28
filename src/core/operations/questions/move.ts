// Asks what an instruction moves, and into which file or class.
import type { MoveFile, MoveSymbols } from '../../refactor/refactoring';
import { ownName } from '../../syntax/definitions';
import { isCalledDestination, looksLikeName } from '../mentions';
import { listSymbols, type Operands, type OperationKind, type TopName } from '../operands';
import { choose, labelOf, pickNames, type Interview } from './question';

const EXAMPLES = [
  ['Merge vat.py into cart.py and update the imports', 'move: everything\nfrom: vat.py\nto: cart.py'],
  [
    'Create errors.py next to the rate.py file, and move all the errors in rate to it',
    'move: some definitions\nfrom: rate.py\nto: errors.py',
  ],
  ['Move the loop at the end of total in cart.py into a new function in sums.py', 'move: some lines of a function'],
  ['Combine fees and tolls as a new file called costs.py', 'move: everything\nfrom: fees.py, tolls.py\nto: costs.py'],
  ['Take fee and levy out of rate.py and put them in tolls.py', 'move: fee, levy\nfrom: rate.py\nto: tolls.py'],
  ['Rename vat.py to tax.py', 'move: the file itself\nfrom: vat.py\nto: tax.py'],
] as const;

const CLASS_EXAMPLES = [
  ['Create a class Tolls for the functions in rate.py', 'class: Tolls\nmethods: all functions'],
  ['Add a Cache class with methods to get and set a fee', 'class: Cache\nmethods: new code'],
  ['Put the functions that parse dates into a new DateParser class', 'class: DateParser\nmethods: some functions'],
] as const;

/** Above this many names, the choice is between all of them and all but one. */
const MOST_COMBINED = 4;

function subsetsOf(names: readonly string[]): string[][] {
  if (names.length > MOST_COMBINED) return [[...names], ...names.map((_, at) => names.toSpliced(at, 1))];
  const all = names.reduce<string[][]>((sets, name) => [...sets, ...sets.map((set) => [...set, name])], [[]]);
  return all.slice(1);
}

/** The lists of a file's definitions that the instruction spells, in its order. */
function spelledLists(operands: Operands, path: string): [string, string[]][] {
  const at = (name: string): number => operands.words.indexOf(ownName(name));
  const names = listSymbols(operands).flatMap((symbol) => (symbol.path === path ? symbol.name : []));
  return subsetsOf(names.sort((a, b) => at(a) - at(b))).map((list) => [list.map(ownName).join(', '), list]);
}

const namesOf = (top: readonly TopName[], kind?: TopName['kind']): string[] =>
  top.filter((one) => one.kind === (kind ?? one.kind) && one.name !== '__all__').map(({ name }) => name);

interface Move {
  sources: string[];
  destination: string;
  /** `described` leaves the names to a further question. */
  names: string[] | 'described' | 'file';
}

export function* askMove(operands: Operands, hinted: readonly OperationKind[]): Interview<(MoveSymbols | MoveFile)[]> {
  const { instruction, files, newFiles } = operands;
  const movesDefinitions = hinted.includes('moveSymbols');
  const symbols = listSymbols(operands);
  const holders = symbols.map(({ path }) => path);
  const old = [...new Set([...holders, ...files.keys()])];
  const all = [...old, ...newFiles];
  const isWhole = /\b(everything|contents?|merge|combine)\b/i.test(instruction);
  // Where the instruction spells definitions as code, those are what moves.
  const isSpelt = movesDefinitions && !isWhole && symbols.some(({ name }) => looksLikeName(ownName(name)));

  function choicesFor(path: string, isNew: boolean): [string, Move['names']][] {
    if (isSpelt) return spelledLists(operands, path);
    const top = files.get(path);
    const isPart = /\b(only|outside)\b/i.test(instruction);
    const whole: [string, Move['names']][] =
      !top || isPart
        ? []
        : isNew && hinted.includes('moveFile')
          ? [['the file itself', 'file']]
          : [['everything', ['*']]];
    if (!movesDefinitions) return isNew && hinted.includes('moveFile') ? whole : [];
    const kinds = (['function', 'class'] as const).flatMap((kind): [string, string[]][] => {
      const [names, plural] = [namesOf(top ?? [], kind), kind === 'class' ? 'classes' : 'functions'];
      // "The classes and all else" is everything, and "the functions that parse" are only some.
      const isMeant = new RegExp(`\\b${plural}\\b(?! (and|that|which|related|for)\\b)`, 'i').test(instruction);
      return names.length > 0 && isMeant ? [[`the ${plural}`, names]] : [];
    });
    const described: [string, Move['names']][] = top && !isWhole ? [['some definitions', 'described']] : [];
    return [...spelledLists(operands, path), ...whole, ...(holders.includes(path) ? [] : [...kinds, ...described])];
  }
  const answerOf = (what: string, move: Move): [string, Move | undefined] => {
    const [from, to] = [move.sources.map((path) => labelOf(path, all)).join(', '), labelOf(move.destination, all)];
    return [`move: ${what}\nfrom: ${from}\nto: ${to}`, move];
  };
  const answers = all.flatMap((destination) => {
    const others = old.filter((path) => path !== destination && !isCalledDestination(instruction, path));
    const named = others.filter((path) => files.has(path));
    const merges = movesDefinitions && !isSpelt && named.length > 1 ? [named, named.toReversed()] : [];
    return [
      ...others.flatMap((path) =>
        choicesFor(path, newFiles.includes(destination)).map(([what, names]) =>
          answerOf(what, { sources: [path], destination, names }),
        ),
      ),
      ...merges.map((sources) => answerOf('everything', { sources, destination, names: ['*'] })),
    ];
  });
  if (answers.length === 0) return [];
  // In "move fee to tolls.py" the definition itself moves, and in "move the loop of fee" only some of its lines.
  const object = /\b(?:move|put) (?:the |only |functions? |class )*['"`]?(\w+)\b(?!'s)/i.exec(instruction)?.[1];
  const movesWhole = symbols.some(({ name }) => ownName(name) === object);
  if (holders.length > 0 && movesDefinitions && !movesWhole)
    answers.push(['move: some lines of a function', undefined]);
  else if (answers.length === 1) answers.push(['move: nothing', undefined]);
  const move = yield* choose(EXAMPLES, instruction, answers);
  const [path] = move?.sources ?? [];
  if (!move || path === undefined) return [];
  const { sources, destination } = move;
  if (move.names === 'file') return [{ kind: 'moveFile', path, destination }];
  const kind = /\bfunctions\b/i.test(instruction) ? 'function' : undefined;
  const names =
    move.names === 'described'
      ? yield* pickNames(instruction, path, namesOf(files.get(path) ?? [], kind), !!kind)
      : move.names;
  if (names.length === 0) return [];
  return sources.map((source) => ({ kind: 'moveSymbols', path: source, names, destination }));
}

export function* askClass(operands: Operands): Interview<MoveSymbols[]> {
  const { instruction, files, newFiles, words } = operands;
  const path = listSymbols(operands)[0]?.path ?? [...files.keys()][0];
  if (!path?.endsWith('.py')) return [];
  const functions = namesOf(files.get(path) ?? [], 'function');
  const spelled = spelledLists(operands, path);
  const lists: [string, string[] | 'described' | undefined][] = [
    ...spelled,
    ...(functions.length > 0 ? ([['all functions', functions]] as [string, string[]][]) : []),
    ...(functions.length > 0 && spelled.length === 0
      ? ([['some functions', 'described']] as [string, 'described'][])
      : []),
    ['new code', undefined],
  ];
  // In "a timezone class", the word before `class` names it.
  const described = /\b(\p{Ll}+) class\b/u.exec(instruction)?.[1]?.replace(/^./, (first) => first.toUpperCase());
  const owners = [...words.slice(1).filter((word) => /^\p{Lu}/u.test(word)), ...(described ? [described] : [])];
  const answers = owners
    .filter((owner) => !/^(A|An|New|The)$/.test(owner))
    .flatMap((owner) => lists.map(([what, list]) => [`class: ${owner}\nmethods: ${what}`, { owner, list }] as const));
  const { owner, list } = (yield* choose(CLASS_EXAMPLES, instruction, answers)) ?? {};
  if (!list) return [];
  const names = list === 'described' ? yield* pickNames(instruction, path, functions, true) : list;
  if (names.length === 0) return [];
  return [{ kind: 'moveSymbols', path, names, destination: newFiles[0] ?? path, owner }];
}
