// Loads any number of files a batch at a time, since one read holds only as much as a pile may.
import type { Inspected } from '../../core/policy/sending';
import type { Can } from '../../effects';
import type { LoadedFile } from '../../effects/read';

const FILES_PER_READ = 100;

/** In the order of `paths`, from a commit or else from the working tree. */
export async function* loadInBatches(
  fx: Can<'read'>,
  commit: string | undefined,
  paths: readonly string[],
  size = FILES_PER_READ,
): AsyncGenerator<Inspected<LoadedFile>> {
  for (let at = 0; at < paths.length; at += size) {
    const batch = paths.slice(at, at + size);
    // A batch of large files may be more than one read will hold.
    const files = await (commit ? fx.read.loadFrom(commit, batch) : fx.read.load(batch)).catch((error: unknown) => {
      if (size === 1) throw error;
    });
    yield* files ?? loadInBatches(fx, commit, batch, 1);
  }
}

export async function loadAll(
  fx: Can<'read'>,
  commit: string | undefined,
  paths: readonly string[],
): Promise<Inspected<LoadedFile>[]> {
  const files: Inspected<LoadedFile>[] = [];
  for await (const file of loadInBatches(fx, commit, paths)) files.push(file);
  return files;
}
