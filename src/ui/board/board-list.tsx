import type { Task } from '@/domain/task';
import type { Workflow } from '@/domain/workflow';
import { Link } from '../kit/link';
import { showPanel } from '../task/shown-panel';
import { TaskMenu } from '../task/task-menu';
import { StepTasks } from './step-tasks';
import { TaskSummary } from './task-summary';
import { useCardFocus } from './use-card-focus';

/** The board on a phone: one list, grouped by step. */
export function BoardList({ workflow }: { workflow: Workflow }) {
  return (
    <div className="flex-1 overflow-y-auto">
      {workflow.steps.map((step) => (
        <section key={step.id} aria-label={step.name}>
          <StepTasks
            workflow={workflow}
            step={step}
            headingClass="sticky top-0 z-10 h-11 bg-canvas pr-0.5 pl-4 text-sm"
            listClass="flex flex-col divide-y"
            renderTask={(task) => <Row key={task.id} task={task} />}
          />
        </section>
      ))}
    </div>
  );
}

function Row({ task }: { task: Task }) {
  const focus = useCardFocus(task);
  return (
    <article {...focus} aria-label={task.title} className="relative">
      <Link
        href={`/tasks/${task.id}`}
        onClick={() => {
          if (task.sessions.some(({ asking }) => asking)) showPanel(task.id, 'chat');
        }}
        className="block px-4 py-3 active:bg-wash"
      >
        <TaskSummary task={task} />
      </Link>
      <TaskMenu task={task} className="absolute top-0 right-0.5" />
    </article>
  );
}
