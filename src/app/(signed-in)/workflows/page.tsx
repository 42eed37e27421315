export { WorkflowsScreen as default } from '@/ui/workflows/workflows-screen';
