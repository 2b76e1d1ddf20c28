// Asks which definition an instruction renames, and to what.
import type { RenameSymbol } from '../../refactor/refactoring';
import { ownName } from '../../syntax/definitions';
import { codeWordsIn } from '../../text/patterns';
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
    const done = renames.map(({ name }) => `\n${ownName(name)} is done. Is another name to change?`).join('');
    const [old = '', newName] = (yield* choose(EXAMPLES, instruction + done, answers)) ?? [];
    const namesakes = symbols.filter(({ name }) => ownName(name) === old);
    const symbol = yield* pickSymbol(instruction, namesakes);
    if (!symbol || newName === undefined) break;
    const keepsExport = mayKeepExport && isExported && (yield* askExport(instruction, old, newName));
    renames.push({ kind: 'renameSymbol', ...symbol, newName, keepsExport });
    // A further rename needs a further pair: a definition, and a name that nothing has yet.
    fresh = fresh.filter((word) => looksLikeName(word) && word !== newName && !defined.includes(word));
    defined = defined.filter((name) => name !== old);
  }
  return renames;
}
