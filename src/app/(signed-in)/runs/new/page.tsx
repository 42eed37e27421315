export { NewScheduleScreen as default } from '@/ui/runs/form/new-schedule-screen';
