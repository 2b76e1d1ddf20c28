// Looks up paths and lines in the files that the model was shown.
import { baseName } from '../text/paths';
import { Matcher } from './apply/match';
import type { ShownTexts } from './edit';
import { groupBy, parseDocument, significant, type Document } from './text';

function once<T>(cache: Map<string, T>, key: string, make: () => T): T {
  const value = cache.get(key) ?? make();
  cache.set(key, value);
  return value;
}

/** The files the model saw, each split and indexed at most once however many blocks ask about it. */
export class Shown {
  readonly paths: string[];
  private readonly byBaseName: Map<string, string[]>;
  private readonly documents = new Map<string, Document>();
  private readonly matchers = new Map<string, Matcher>();
  private readonly lineSets = new Map<string, Set<string>>();

  constructor(readonly files: ShownTexts) {
    this.paths = [...files.keys()];
    this.byBaseName = groupBy(this.paths, baseName);
  }

  has(path: string): boolean {
    return this.files.has(path);
  }

  /** Empty for a path that was not shown. */
  document(path: string): Document {
    return once(this.documents, path, () => parseDocument(this.files.get(path) ?? ''));
  }

  matcher(path: string): Matcher {
    return once(this.matchers, path, () => new Matcher(this.document(path).lines));
  }

  /** Ignores indentation, and lines with no letter or digit. */
  holdsLine(path: string, line: string): boolean {
    return once(this.lineSets, path, () => new Set(significant(this.document(path).lines))).has(line.trim());
  }

  /** The shown paths that `path` could be short for. */
  endingIn(path: string): string[] {
    return (this.byBaseName.get(baseName(path)) ?? []).filter((shown) => shown.endsWith(`/${path}`));
  }
}
