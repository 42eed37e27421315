export { TaskListScreen as default } from '@/ui/task-list/task-list-screen';
