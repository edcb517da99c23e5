import { errorMessage } from '../../../shared/text';
import type { Session } from '../sessions/session';

/** Resolves to the page where the user signs in. The session connects once they have. */
export async function signIn(session: Session): Promise<string> {
  const { authorizer } = session;
  if (!authorizer) throw new Error(`${session.state.name} does not use OAuth.`);
  const { pageUrl, finished } = await authorizer.signIn();
  session.update({ signInUrl: pageUrl });
  finished.then(
    (isSignedIn) => {
      if (session.state.signInUrl === pageUrl) session.update({ signInUrl: undefined });
      if (isSignedIn) void session.connect();
    },
    (error: unknown) => {
      const failure = { message: `The sign-in failed. ${errorMessage(error)}`, kind: 'sign-in' as const };
      session.update({ signInUrl: undefined, ...(session.state.status === 'failed' && { failure }) });
    },
  );
  return pageUrl;
}

export async function signOut(session: Session): Promise<void> {
  await session.disconnect();
  session.update({ isSignedIn: false });
  await session.authorizer?.signOut();
}
