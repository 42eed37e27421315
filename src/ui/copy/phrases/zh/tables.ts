// Texts that the screens show by their codes, and that errors quote too.

import { endingText } from '@/domain/attempt-lifecycle';
import { remoteProblemText } from '@/domain/repository-remote';
import { sandboxProblemText } from '@/domain/sandbox';
import { faultText } from '@/domain/workflow-faults';
import { failureText } from '@/domain/workspace';
import { control } from '../../zh/control';
import { repositories } from '../../zh/repositories';
import { sandbox } from '../../zh/sandbox';
import { workflows } from '../../zh/workflows';
import { workspaceFailure } from '../../zh/workspace-failure';
import { codeWords } from './code-words';

const numbered = (text: string) => text.replace('{repository}', '{0}');

function byEnglishText<Code extends string>(english: Record<Code, string>, translated: Record<NoInfer<Code>, string>) {
  const codes = Object.keys(english) as Code[];
  return Object.fromEntries(codes.map((code) => [numbered(english[code]), numbered(translated[code])]));
}

export const tables = {
  ...codeWords,
  ...byEnglishText(endingText, control.contracts.ending),
  ...byEnglishText(failureText, workspaceFailure.workspaceFailure.cause),
  ...byEnglishText(faultText, workflows.editorFaults),
  ...byEnglishText(remoteProblemText, repositories.repositoryRemote.problem),
  ...byEnglishText(sandboxProblemText, sandbox.sandbox.problem),
};
