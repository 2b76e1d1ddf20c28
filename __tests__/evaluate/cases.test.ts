import blind from '../fixtures/spoilt-replies-blind.json';
import reported from '../fixtures/spoilt-replies.json';
import { judge, rightOutcomes } from './judge';

// The expected values are model-labelled.
test.each([...reported, ...blind])('$kind: $name', async (example) => {
  expect(rightOutcomes(example)).toContainEqual((await judge(example)).outcome);
});
