import { mkdtempSync, rmSync } from 'node:fs';

const caches = [];
afterAll(() => caches.forEach((folder) => rmSync(folder, { recursive: true, force: true })));

/** A socket's path must be short, so the cache is directly in /tmp. */
export const shortCache = () => caches[caches.push(mkdtempSync('/tmp/ga-')) - 1];
