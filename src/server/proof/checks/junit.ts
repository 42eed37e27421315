import { XMLParser } from 'fast-xml-parser';
import { SUITE_SEPARATOR, type TestEvent } from '@/domain/test-events';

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

const textOf = (value: unknown) => String(value ?? '');

function readCase(testCase: Element): TestEvent {
  const ownName = textOf(testCase['@name']);
  const className = textOf(testCase['@classname']);
  const file = textOf(testCase['@file']) || null;
  // Some reporters repeat the name, or the file, as the class.
  const isClassTelling = className !== '' && className !== file && className !== ownName;
  const name = isClassTelling ? className + SUITE_SEPARATOR + ownName : ownName;

  const [fault] = [...childrenOf(testCase, 'failure'), ...childrenOf(testCase, 'error')];
  const [skipped] = childrenOf(testCase, 'skipped');
  if (!fault || skipped?.['@type'] === 'todo')
    return { type: 'test', name, file, status: skipped ? 'skipped' : 'passed' };
  // pytest's words for a module that it could not import.
  if (fault['@message'] === 'collection failure') {
    const details = textOf(fault['#text']);
    return { type: 'unloaded', file: file ?? ownName, message: /^E +(.*)/m.exec(details)?.[1] ?? details };
  }
  return { type: 'test', name, file, status: 'failed', message: textOf(fault['@message'] || fault['#text']) };
}

/** Reads the cases themselves: the totals that reporters write disagree about errors and nested suites. */
export function readJunit(xml: string): TestEvent[] {
  const document: Element = parser.parse(xml, true);
  if (!['testsuites', 'testsuite', 'testcase'].some((name) => name in document))
    throw new Error('It is not a JUnit report.');
  return casesIn(document).map(readCase);
}
