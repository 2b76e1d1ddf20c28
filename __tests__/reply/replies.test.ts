import cases from '../fixtures/replies.json';
import { outcomeOf, type Outcome } from './outcome';

// The engine passes a path outside the project through, for the file policy to refuse.
const afterPolicy = (outcome: Outcome): Outcome =>
  Object.keys(outcome).some((path) => path.startsWith('../')) ? 'refuse' : outcome;

const SAVED_AS: Record<string, (reply: string) => string> = {
  'as sent': (reply) => reply,
  'with a BOM and CRLF': (reply) => `\uFEFF${reply.replace(/\r?\n/g, '\r\n')}`,
  'with blank lines around': (reply) => `\n\n${reply}\n\n`,
  'with no final newline': (reply) => reply.trimEnd(),
};

// The expected values are model-labelled.
describe.each(Object.entries(SAVED_AS))('replies %s', (_, save) => {
  test.each(cases)('$name', async ({ reply, files, expect: expected }) => {
    expect(afterPolicy(await outcomeOf(save(reply), files))).toEqual(expected);
  });
});
