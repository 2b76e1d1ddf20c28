const shared = require('../jest.config');

module.exports = {
  ...shared,
  rootDir: '..',
  testMatch: ['<rootDir>/real/*.test.ts'],
  testTimeout: 1_800_000,
  maxWorkers: 1,
};
