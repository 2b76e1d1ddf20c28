// Lists what stands around a path that a reply would create.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { baseName, folderOf, lineage } from '../../core/text/paths';
import { spellingFault } from '../../core/policy/names';
import type { Neighbour, Surroundings } from '../../core/policy/writing';
import { kindAt, obstacleFinder } from '../disk';
import { conversions } from './attributes';
import { treeEntries } from './objects';
import { configIsTrue, type Repository } from './repository';

const KINDS: Record<string, Neighbour['kind']> = { '040000': 'folder', '120000': 'symlink', '160000': 'submodule' };

export async function surroundingsOf(
  repo: Repository,
  commit: string | null,
  wanted: readonly string[],
): Promise<Surroundings> {
  const paths = wanted.filter((path) => !spellingFault(path));
  const places = new Set(paths.flatMap(lineage));
  const folders = new Map<string, Neighbour[]>([...places].map((place) => [folderOf(place), []]));
  const [committed, { filtered, transcoded }] = await Promise.all([
    treeEntries(
      repo,
      commit,
      [...folders.keys()].map((folder) => `${folder}/`),
    ),
    conversions(repo, paths),
  ]);

  const sparseCheckout = configIsTrue(repo.config, 'core.sparsecheckout');
  for (const [path, { mode }] of committed) {
    const kind = KINDS[mode] ?? 'file';
    const sparse = sparseCheckout && kind === 'folder' && !kindAt(join(repo.root, path));
    folders.get(folderOf(path))?.push({ name: baseName(path), kind, sparse });
  }

  const obstacleOn = obstacleFinder(repo.root);
  for (const [folder, neighbours] of folders) {
    if (folder !== '.' && (obstacleOn(folder) || kindAt(join(repo.root, folder)) !== 'folder')) continue;
    for (const name of readdirSync(join(repo.root, folder))) {
      const path = folder === '.' ? name : `${folder}/${name}`;
      // Off the way to a new file, only the name matters.
      const kind = places.has(path) ? kindAt(join(repo.root, path)) : 'file';
      if (kind) neighbours.push({ name, kind });
    }
  }
  return { folders, converted: new Set([...filtered, ...transcoded]) };
}
