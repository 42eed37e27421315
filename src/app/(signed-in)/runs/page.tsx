export { RunsScreen as default } from '@/ui/runs/runs-screen';
