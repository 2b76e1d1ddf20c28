// Reads the test cases of a JUnit XML report, as pytest, Maven and Gradle write it.
import { XMLParser } from 'fast-xml-parser';
import type { TestRunner, TestCase } from '../../core/check/result';

interface Element {
  testsuites?: Element[];
  testsuite?: Element[];
  testcase?: Element[];
  failure?: unknown;
  error?: unknown;
  skipped?: unknown;
  '@_name'?: string;
  '@_classname'?: string;
}

const parser = new XMLParser({
  ignoreAttributes: false,
  isArray: (name) => /^test(suites?|case)$/.test(name),
  stopNodes: ['*.system-out', '*.system-err', '*.failure', '*.error', '*.properties'],
});

const casesIn = ({ testsuites = [], testsuite = [], testcase = [] }: Element): Element[] => [
  ...testcase,
  ...[...testsuites, ...testsuite].flatMap(casesIn),
];

export const parseJUnit = (xml: string, runner: TestRunner): TestCase[] =>
  casesIn(parser.parse(xml) as Element).map(
    ({ failure, error, skipped, '@_name': name = '', '@_classname': suite = '' }) => ({
      runner,
      // pytest reports a file that it could not import as a test with no class.
      ...(suite ? { suite, name } : { suite: name, name: '' }),
      status: (failure ?? error) !== undefined ? 'failed' : skipped === undefined ? 'passed' : 'skipped',
    }),
  );
