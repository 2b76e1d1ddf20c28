// Measures the size of the installed package.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { type Group, judged } from '../rows';
import { succeed } from '../support/execute';
import { PROJECT, Repository, scratch } from '../support/workspace';

const MAX_MEGABYTES = 35;

export const size: Group = async () => {
  const [packs, prefix] = [scratch(), scratch()];
  const repository = await Repository.create({ 'README.md': 'A place to try the installed command.\n' });
  const npm = async (...args: string[]): Promise<string> =>
    (
      await succeed(['npm', ...args, '--offline', '--ignore-scripts', '--no-update-notifier'], repository)
    ).stdout.trim();
  const tarball = await npm('pack', PROJECT, '--silent', '--pack-destination', packs);
  await npm('install', '--global', '--prefix', prefix, '--omit=optional', '--no-audit', join(packs, tarball));
  const { stdout: root } = await succeed([join(prefix, 'bin', 'git-agent'), 'root'], repository);
  assert.equal(root.trim(), repository.cwd);
  const { stdout: kibibytes } = await succeed(['du', '-sk', prefix], repository);
  const megabytes = (Number.parseInt(kibibytes) * 1024) / 1e6;
  return [
    judged(
      'Installed size, without the embedded engine',
      `at most ${MAX_MEGABYTES} MB`,
      `${megabytes.toFixed(1)} MB`,
      megabytes <= MAX_MEGABYTES,
    ),
  ];
};
