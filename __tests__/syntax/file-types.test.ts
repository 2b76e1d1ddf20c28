import { fileTypeOf, isCodeFile, shareLanguage } from '../../src/core/syntax/file-types';
import { languageOf } from '../../src/core/syntax/languages';

test.each([
  ['lib/a.gemspec', '', 'ruby'],
  ['Vagrantfile', '', 'ruby'],
  ['bin/a', '#!/usr/bin/env -S python3.12 -u\n', 'python'],
  ['bin/a', '#!/bin/sh\n', 'shell'],
  ['bin/a', '#!/usr/bin/env node\n', 'javascript'],
  ['a.vue', '<script lang="tsx"></script>', 'typescript'],
  ['a.vue', '<script lang="coffee"></script>', undefined],
  ['a.spec', '', undefined],
  ['notes', 'text', undefined],
])('%s with %j is parsed as %s', (path, text, name) => {
  expect(languageOf(path, text)?.name).toBe(name);
});

test('an extension that languages share means the usual one', () => {
  expect(['a.md', 'a.txt', 'a.ts', 'a.yml'].map((path) => fileTypeOf(path))).toEqual([
    'prose',
    'prose',
    'programming',
    'data',
  ]);
  expect(['a.sql', 'a.css', 'CMakeLists.txt', 'a.md', 'a.json'].map((path) => isCodeFile(path))).toEqual([
    true,
    true,
    true,
    false,
    false,
  ]);
  expect([shareLanguage('a.yml', 'a.yaml'), shareLanguage('a.js', 'a.ts')]).toEqual([true, false]);
});
