import { TaskScreen } from '@/ui/task/task-screen';

/** One shell is prerendered, and the server gives it for every task. */
export function generateStaticParams() {
  return [{ id: '_' }];
}

export default function TaskPage() {
  return <TaskScreen />;
}
