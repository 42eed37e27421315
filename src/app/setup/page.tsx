export { SetupScreen as default } from '@/ui/account/setup-screen';
