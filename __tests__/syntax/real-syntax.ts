import { createSyntax } from '../../src/adapters/syntax';

/** The real parsers, straight from their packages, so that a test needs no build. */
export const syntax = createSyntax((file) => `${__dirname}/../../node_modules/${file}`);
