import { type CheckSpec, subjectOf } from '@/domain/check';
import { lineOf } from './command-line';

/** What a check runs or looks at, as it was typed. */
export const checkSubject = (check: CheckSpec) => (check.kind === 'command' ? lineOf(check.argv) : subjectOf(check));
