import { XMLParser } from 'fast-xml-parser';
import type { TestReport } from '@/domain/check';

const LISTED_FAILURES = 20;
const MESSAGE_CHARACTERS = 1000;

type Element = Record<string, unknown>;

const parser = new XMLParser({
  ignoreAttributes: false,
  attributeNamePrefix: '@',
  parseTagValue: false,
  htmlEntities: true,
});

const childrenOf = (parent: Element, name: string): Element[] =>
  [parent[name] ?? []].flat().map((child) => (typeof child === 'object' ? (child as Element) : { '#text': child }));

const casesIn = (parent: Element): Element[] => [
  ...childrenOf(parent, 'testcase'),
  ...['testsuites', 'testsuite'].flatMap((name) => childrenOf(parent, name)).flatMap(casesIn),
];

/** Counts the cases themselves: the totals that reporters write disagree about errors and nested suites. */
export function readJunit(xml: string, mask: (text: string) => string): TestReport {
  const shown = (value: unknown) => mask(String(value ?? '')).slice(0, MESSAGE_CHARACTERS);
  const cases = casesIn(parser.parse(xml, true));
  const failures = cases.flatMap((testCase) => {
    const [fault] = [...childrenOf(testCase, 'failure'), ...childrenOf(testCase, 'error')];
    return fault ? [{ name: shown(testCase['@name']), message: shown(fault['@message'] || fault['#text']) }] : [];
  });
  return {
    total: cases.length,
    failed: failures.length,
    skipped: cases.filter((testCase) => 'skipped' in testCase).length,
    failures: failures.slice(0, LISTED_FAILURES),
  };
}
