export { TeamSettings as default } from '@/ui/team/team-settings';
