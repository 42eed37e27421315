export { SignInScreen as default } from '@/ui/account/sign-in-screen';
