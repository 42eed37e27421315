// Brings each problem of a refused form to the field that it is about.

import { createContext, type ReactNode, use, useEffect, useState } from 'react';
import { serverErrorIn } from '@/domain/api-error';
import { type FieldProblem, fieldError, fieldsError } from '@/domain/error';
import { asWritten } from '@/domain/phrase';

interface Form {
  error: unknown;
  /** The paths of the fields that are on screen. */
  paths: string[];
  setPaths(change: (paths: string[]) => string[]): void;
}

const FormContext = createContext<Form | null>(null);

/** The path of a form's only field, whatever the server calls it. */
export const ONLY_FIELD = '*';

/** What a form finds wrong by itself, in words from the catalogue. Throw it as the server would. */
export const refuseField = (path: string, sentence: string) => fieldError(path, asWritten(sentence));

/** The most exact path that fits. `argv` fits `check.argv` and `argv.0` too. */
function pathFor({ field }: FieldProblem, paths: string[]) {
  if (paths.includes(ONLY_FIELD)) return ONLY_FIELD;
  return paths.filter((path) => `.${field}.`.includes(`.${path}.`)).sort((a, b) => b.length - a.length)[0];
}

export function FormProblems({ error, children }: { error: unknown; children: ReactNode }) {
  const [paths, setPaths] = useState<string[]>([]);
  return <FormContext value={{ error, paths, setPaths }}>{children}</FormContext>;
}

export function useFieldProblem(path: string | undefined) {
  const { error, paths = [], setPaths } = use(FormContext) ?? {};
  useEffect(() => {
    if (!path || !setPaths) return;
    setPaths((shown) => [...shown, path]);
    return () => setPaths((shown) => shown.toSpliced(shown.indexOf(path), 1));
  }, [path, setPaths]);
  return path ? serverErrorIn(error)?.fields.find((problem) => pathFor(problem, paths) === path) : undefined;
}

/** What is left of the form's error once its fields have shown theirs. */
export function useRemainingError() {
  const { error, paths = [] } = use(FormContext) ?? {};
  const problems = serverErrorIn(error)?.fields ?? [];
  if (problems.length === 0) return error;
  const remaining = problems.filter((problem) => !pathFor(problem, paths));
  return remaining.length > 0 ? fieldsError(remaining) : null;
}
