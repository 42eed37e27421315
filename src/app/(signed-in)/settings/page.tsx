export { ProjectSettings as default } from '@/ui/settings/project-settings';
