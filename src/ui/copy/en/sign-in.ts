export const signIn = {
  account: {
    signIn: 'Sign in',
    signInHint: 'Use the account that you made on this server.',
    forgot: 'Lost your password? Whoever runs the server can reset it with <code>taskproof recover</code>.',
    setupTitle: 'Create the owner’s account',
    setupHint: 'It lives on this server only. You sign in with it on your other devices.',
    createAccount: 'Create account',
    noOwnerTitle: 'This server has no owner yet',
    noOwnerHint: 'Open the one-time link that it printed in the terminal when it started.',
    linkUsedTitle: 'This link has been used',
    linkUsedHint: 'The owner’s account already exists.',
    name: 'Name',
    email: 'Email',
    password: 'Password',
    passwordHint: 'At least 10 characters.',
  },
};
