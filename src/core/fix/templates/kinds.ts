// The kinds of template.

/** How often each kind is the right one, against a comparison that is off by one. */
export const KINDS = {
  'another operator': 1,
  'the opposite function or value': 0.9,
  'swapped operands': 0.8,
  'one more or less': 0.7,
  'case ignored': 0.6,
  'another variable': 0.5,
  'a condition narrowed': 0.45,
  'an operand dropped': 0.4,
  'a guard added': 0.4,
  'a value bounded': 0.35,
  'a condition negated': 0.35,
};

export type Kind = keyof typeof KINDS;

/** The new text of a node, and its share of the kind's likelihood. */
export type Rewrite = [kind: Kind, text: string, share?: number];
