import reported from '../fixtures/spoilt-replies.json';
import { judge, rightOutcomes } from './judge';

// The expected values are model-labelled.
test.each(reported)('$kind: $name', async (example) => {
  expect(rightOutcomes(example)).toContainEqual((await judge(example)).outcome);
});
