// Writes bin/, man/ and their lists in package.json.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import manifest from '../package.json';
import { generatedFields, generatedFolders } from './generated';

for (const [name, files] of Object.entries(generatedFolders())) {
  const folder = join(__dirname, '..', name);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  for (const [file, text] of Object.entries(files))
    writeFileSync(join(folder, file), text, { mode: name === 'bin' ? 0o755 : 0o644 });
}
writeFileSync(
  join(__dirname, '..', 'package.json'),
  `${JSON.stringify({ ...manifest, ...generatedFields() }, null, 2)}\n`,
);
