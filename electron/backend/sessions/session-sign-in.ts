import { errorMessage } from '../../../shared/text';
import type { LiveSession } from './live-session';

/** Resolves to the page where the user signs in. The session connects once they have, unless it is connected. */
export async function signIn(session: LiveSession): Promise<string> {
  const { authorizer } = session;
  if (!authorizer) throw new Error(`${session.state.name} does not use OAuth.`);
  const { pageUrl, finished } = await authorizer.signIn();
  session.update({ signInUrl: pageUrl });
  finished.then(
    (isSignedIn) => {
      if (session.state.signInUrl === pageUrl) session.update({ signInUrl: undefined });
      if (!isSignedIn) return;
      if (session.state.status !== 'connected') return void session.connect();
      // Connecting again would end the server's session, and rerun the shown tool.
      session.update({ isSignedIn, signInOffer: undefined });
      void session.refreshCatalogue();
    },
    (error: unknown) => {
      const message = `The sign-in failed. ${errorMessage(error)}`;
      const { status, signInOffer } = session.state;
      session.update({
        signInUrl: undefined,
        signInOffer: signInOffer && { ...signInOffer, message },
        ...(status === 'failed' && { failure: { message, kind: 'sign-in' } }),
      });
    },
  );
  return pageUrl;
}

export function declineSignIn(session: LiveSession): void {
  session.authorizer?.abandonSignIn();
  session.update({ signInOffer: undefined, signInUrl: undefined });
}

/** After its grant was removed from the store, or put back. */
export async function reloadSignIn(session: LiveSession): Promise<void> {
  const { authorizer } = session;
  await authorizer?.load();
  session.update({ isSignedIn: authorizer?.isSignedIn });
}

export async function signOut(session: LiveSession): Promise<void> {
  await session.disconnect();
  session.update({ isSignedIn: false });
  await session.authorizer?.signOut();
}
