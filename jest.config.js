module.exports = {
  testMatch: ['<rootDir>/__tests__/**/*.test.ts'],
  transform: { '\\.(ts|js)$': '<rootDir>/__tests__/helpers/transform.js' },
  // Many of our libraries come only as ES modules. What is transformed is cached.
  transformIgnorePatterns: ['/node_modules/(typescript|esbuild|eslint|@?jest)[^/]*/'],
  // execa needs this one, which offers itself to `import` alone.
  moduleNameMapper: { '^unicorn-magic$': '<rootDir>/node_modules/unicorn-magic/node.js' },
  testTimeout: 120_000,
  maxWorkers: '100%',
};
