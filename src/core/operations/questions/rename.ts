// Asks which definition an instruction renames, and to what.
import type { RenameSymbol } from '../../refactor/refactoring';
import { ownName } from '../../syntax/definitions';
import { codeWordsIn, literalPattern } from '../../text/patterns';
import { looksLikeName } from '../mentions';
import { listSymbols, type Operands } from '../operands';
import { choose, pickSymbol, type Interview } from './question';

const EXAMPLES = [
  ['Rename the fee function in rate.py to toll, and update its uses', 'old name: fee\nnew name: toll'],
  ['In total, the variable n should be called count', 'old name: n\nnew name: count'],
] as const;

const EXPORT_EXAMPLES = [
  ['Rename total to cart_sum, but keep the package usage as total', 'the package exports: total'],
  ['Rename fee to toll everywhere, and keep its behaviour', 'the package exports: toll'],
] as const;

/** The name that the instruction writes after "keep" is the one that is kept. Where that does not settle it, the model does. */
function* askExport(instruction: string, old: string, newName: string): Interview<boolean | undefined> {
  const kept = codeWordsIn(/\bkeep.*/is.exec(instruction)?.[0] ?? '');
  const spelled = [old, newName].filter((name) => kept.includes(name));
  const answers = (spelled.length > 0 ? spelled : [old, newName]).map(
    (name) => [`the package exports: ${name}`, name === old] as const,
  );
  return yield* choose(EXPORT_EXAMPLES, instruction, answers);
}

export function* askRename(operands: Operands, mayKeepExport: boolean): Interview<RenameSymbol[]> {
  const { instruction, words, isExported } = operands;
  const symbols = listSymbols(operands);
  const renames: RenameSymbol[] = [];
  let [defined, fresh] = [symbols.map(({ name }) => ownName(name)), [...words]];
  while (defined.length > 0 && fresh.length > 0) {
    // Any word may be the old name. Held to the definitions, a model that means a local variable would name its function.
    const others = renames.length === 0 ? words.filter((word) => !defined.includes(word)) : ['none'];
    const answers: [string, [string, string] | undefined][] = [
      ...defined.flatMap((old) =>
        fresh
          .filter((word) => word !== old)
          .map((word): [string, [string, string]] => [`old name: ${old}\nnew name: ${word}`, [old, word]]),
      ),
      ...others.map((word): [string, undefined] => [`old name: ${word}`, undefined]),
    ];
    // The model would only repeat itself, so the names that are done leave the instruction.
    const done = renames.flatMap((one) => [ownName(one.name), one.newName]);
    const text = instruction.replace(/\w+/g, (word) => (done.includes(word) ? '…' : word));
    const [old = '', newName] = (yield* choose(EXAMPLES, text, answers)) ?? [];
    const namesakes = symbols.filter(({ name }) => ownName(name) === old);
    // Methods of one name mostly override one another, and are renamed together anyway.
    const isEach =
      new RegExp(`\\b(all|both|every) (the )?${literalPattern(old)}\\b`, 'i').test(instruction) &&
      namesakes.every(({ name }) => name === old);
    const chosen = isEach ? namesakes : [(yield* pickSymbol(instruction, namesakes)) ?? []].flat();
    if (chosen.length === 0 || newName === undefined) break;
    const keepsExport = mayKeepExport && isExported && (yield* askExport(instruction, old, newName));
    for (const symbol of chosen) renames.push({ kind: 'renameSymbol', ...symbol, newName, keepsExport });
    // A further rename needs a further pair: a definition, and a name that nothing has yet.
    fresh = fresh.filter((word) => looksLikeName(word) && word !== newName && !defined.includes(word));
    defined = defined.filter((name) => name !== old);
  }
  return renames;
}
