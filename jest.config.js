module.exports = {
  testMatch: ['<rootDir>/__tests__/**/*.test.ts'],
  transform: { '\\.(ts|js)$': '<rootDir>/__tests__/helpers/transform.js' },
  // p-map comes only as an ES module.
  transformIgnorePatterns: ['/node_modules/(?!p-map/)'],
  testTimeout: 120_000,
  maxWorkers: '100%',
};
