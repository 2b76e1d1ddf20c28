// Tells which data format a file is in.
export type DataFormat = 'json' | 'json-with-comments' | 'yaml' | 'toml';

const FORMATS: [RegExp, DataFormat][] = [
  [/\.jsonc$|(?:^|\/)(?:[tj]sconfig[\w.-]*|\.eslintrc|devcontainer|deno|\.vscode\/\w+)\.json$/i, 'json-with-comments'],
  [/\.(?:json|ipynb|webmanifest)$/i, 'json'],
  [/\.ya?ml$/i, 'yaml'],
  [/\.toml$/i, 'toml'],
];

export const dataFormatOf = (path: string): DataFormat | undefined => FORMATS.find(([name]) => name.test(path))?.[1];
