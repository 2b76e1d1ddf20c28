module.exports = {
  testMatch: ['<rootDir>/__tests__/**/*.test.ts'],
  transform: { '\\.ts$': '<rootDir>/__tests__/helpers/transform.js' },
  testTimeout: 120_000,
  maxWorkers: '100%',
};
