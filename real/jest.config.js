const { transform } = require('../jest.config');

module.exports = {
  rootDir: '..',
  testMatch: ['<rootDir>/real/*.test.ts'],
  transform,
  testTimeout: 1_800_000,
  maxWorkers: 1,
};
