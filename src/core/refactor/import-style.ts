// Reads how a file writes its imports, and writes one in that way.
import { isPython, type Import, type LaidOut } from './layout';

export const PYTHON_WIDTH = 88;

export interface Style {
  isPython: boolean;
  isCommonJs: boolean;
  quote: string;
  semicolon: string;
  /** What stands inside braces. */
  padding: string;
}

/** Undefined for a file that neither imports nor exports. */
export function isCommonJs({ source, layout }: LaidOut): boolean | undefined {
  if (
    /\.(m[jt]s|tsx?)$/.test(source.path) ||
    layout.statements.some(({ code }) => /^(im|ex)port\b/.test(source.after(code.start)))
  )
    return false;
  return source.path.endsWith('.cjs') || /\brequire\(|\bexports\b/.test(source.text) || undefined;
}

/** Each trait comes from the first of the modules that shows it. */
export function readStyle(...modules: [LaidOut, ...LaidOut[]]): Style {
  const first = <T>(read: (module: LaidOut) => T | undefined): T | undefined =>
    modules.map(read).find((one) => one !== undefined);
  const sample = first(({ source, layout }) => {
    const line = [...layout.imports, ...layout.exportLists][0];
    return line && source.slice(line);
  });
  const text = modules.map(({ source }) => source.text).join('\n');
  return {
    isPython: isPython(modules[0]),
    isCommonJs: first(isCommonJs) ?? false,
    quote: /['"]/.exec((sample ?? '') + text.replace(/\/\*[^]*?\*\/|(\/\/|#).*|"""[^]*?"""/g, ''))?.[0] ?? "'",
    semicolon: (sample ? sample.endsWith(';') : /;$/m.test(text)) ? ';' : '',
    padding: /\b(import|export|const) \{\w/.test(text) ? '' : ' ',
  };
}

export function writeItem({ name, local }: Import, style: Style, isMarkedType = false): string {
  return `${isMarkedType ? 'type ' : ''}${name === local || !local ? name : `${name}${style.isCommonJs && !style.isPython ? ':' : ' as'} ${local}`}`;
}

function writePythonImport(items: readonly Import[], style: Style, indent: string): string {
  const [{ specifier, name, local }] = items as [Import];
  if (name === '*' && local) return `import ${specifier}${local === specifier ? '' : ` as ${local}`}`;
  const names = items.map((item) =>
    item.isExport && item.name === item.local ? `${item.name} as ${item.local}` : writeItem(item, style),
  );
  const line = `from ${specifier} import ${names.join(', ')}`;
  if (indent.length + line.length <= PYTHON_WIDTH || names.length === 1) return line;
  return `from ${specifier} import (\n${names.map((one) => `${indent}    ${one},\n`).join('')}${indent})`;
}

/** One statement for items that have one specifier. */
export function writeImport(items: readonly Import[], style: Style, indent = ''): string {
  if (style.isPython) return writePythonImport(items, style, indent);
  const [{ specifier, isExport }] = items as [Import];
  const isType = items.every((item) => item.isType);
  const isBare = ({ name }: Import): boolean => name === '*' || (name === 'default' && !isExport && !style.isCommonJs);
  const named = items.filter((item) => !isBare(item)).map((item) => writeItem(item, style, item.isType && !isType));
  const bare = items
    .filter(isBare)
    .map(({ name, local }) => (name === 'default' || style.isCommonJs ? local : local ? `* as ${local}` : '*'));
  const clause = [...bare, ...(named.length > 0 ? [`{${style.padding}${named.join(', ')}${style.padding}}`] : [])].join(
    ', ',
  );
  const path = style.quote + specifier + style.quote;
  if (style.isCommonJs) return `const ${clause} = require(${path})${style.semicolon}`;
  return `${isExport ? 'export' : 'import'} ${isType ? 'type ' : ''}${clause} from ${path}${style.semicolon}`;
}
