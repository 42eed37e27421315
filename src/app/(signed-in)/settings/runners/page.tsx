export { RunnerSettings as default } from '@/ui/runners/runner-settings';
