import { ArrowRightToLine } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import { AppError } from '@/domain/error';
import { limits } from '@/domain/limits';
import { joinPhrases } from '@/domain/phrase';
import { isAtGate, type Task } from '@/domain/task';
import { offersMove, type Step, stepIndex, type Workflow } from '@/domain/workflow';
import { api, keyed } from '@/store/api';
import { rememberTasks } from '@/store/runtime-store';
import { IconButton } from '../kit/button';
import { Checkbox } from '../kit/checkbox';
import { Field } from '../kit/field';
import { FormDialog } from '../kit/form-dialog';
import { Select } from '../kit/select';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { useHasRole } from '../shell/me';
import { confirmEarlyCompletion } from '../task/early-completion';

interface BulkMoveProps {
  workflow: Workflow;
  step: Step;
  /** Those of the step that the board shows, newest first. */
  tasks: Task[];
}

export function BulkMove({ workflow, step, tasks }: BulkMoveProps) {
  const t = useTranslations('bulkMove');
  // Fixed on opening, so that a task that arrives meanwhile is not moved unseen.
  const [listed, setListed] = useState<Task[] | null>(null);
  const movable = tasks.filter(({ archived }) => !archived).slice(0, limits.largestPage);
  const isOffered = useHasRole('member') && movable.length > 1 && workflow.steps.length > 1;
  return (
    <>
      {isOffered && (
        <IconButton icon={ArrowRightToLine} label={t('open', { step: step.name })} onClick={() => setListed(movable)} />
      )}
      {listed && <BulkMoveDialog workflow={workflow} step={step} tasks={listed} onClose={() => setListed(null)} />}
    </>
  );
}

function BulkMoveDialog({ workflow, step, tasks, onClose }: BulkMoveProps & { onClose(): void }) {
  const t = useTranslations('bulkMove');
  const gate = useTranslations('gate');
  const allIds = tasks.map(({ id }) => id);
  const [chosen, setChosen] = useState(allIds);
  const targets = workflow.steps.filter((other) => other !== step && offersMove(workflow, step.id, other));
  const move = useAction(
    async (target: string) => {
      if (chosen.length === 0) throw new AppError('validation', t('none'));
      // Longest waiting first, which is their order in a full step's queue too.
      const taskIds = allIds.filter((id) => chosen.includes(id)).reverse();
      if (!(await confirmEarlyCompletion(taskIds, target))) return;
      const { tasks: moved, refused } = await api.tasks.moveMany.mutate(keyed({ taskIds, step: target }));
      rememberTasks(moved);
      setChosen(refused.map(({ taskId }) => taskId));
      const held = moved.filter(isAtGate).length;
      if (moved.length > held) toast.success(t('done', { count: moved.length - held }));
      if (held > 0) toast.warning(gate('heldMany', { count: held }), { description: gate('heldManyHint') });
      const causes = new Map(refused.map(({ message, key, values }) => [message, { key, values }]));
      if (refused[0]) throw new AppError(refused[0].code, joinPhrases([...causes.values()], '\n'));
      onClose();
    },
    { inline: true },
  );
  return (
    <FormDialog
      title={t('open', { step: step.name })}
      description={t('hint')}
      submitLabel={t('submit', { count: chosen.length })}
      action={move}
      onSubmit={(text) => move.run(text('target'))}
      onClose={onClose}
    >
      <Field label={t('to')}>
        <Select name="target" defaultValue={workflow.steps[stepIndex(workflow, step.id) + 1]?.id}>
          {targets.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </Select>
      </Field>
      <div className="wrap-anywhere flex flex-col gap-2 pointer-coarse:gap-0 [&>:first-child]:font-medium">
        <Checkbox
          label={t('all', { count: tasks.length })}
          checked={chosen.length === tasks.length}
          onChange={(all) => setChosen(all ? allIds : [])}
        />
        {tasks.map(({ id, title }) => (
          <Checkbox
            key={id}
            label={title}
            checked={chosen.includes(id)}
            onChange={(isChosen) => setChosen(isChosen ? [...chosen, id] : chosen.filter((other) => other !== id))}
          />
        ))}
      </div>
    </FormDialog>
  );
}
