import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { REVOKE_AFTER_SECONDS, type ForgottenServer } from '../../../shared/stored';
import { Banner } from '../../kit/banner';
import { Button, IconButton } from '../../kit/button';
import { useAttempt } from '../../kit/use-attempt';
import { backend } from '../../stores/backend';
import { useStored } from '../../stores/stored';

/** The undo for each saved server that was forgotten. */
export function ForgottenBanners(): ReactNode {
  const forgotten = useStored((state) => state.forgotten);
  return forgotten?.map((server) => <ForgottenBanner key={server.id} {...server} />);
}

function ForgottenBanner({ id, name, wasSignedIn }: ForgottenServer): ReactNode {
  const { attempt, refusal } = useAttempt();
  const actions = (
    <>
      <Button aria-label={`Undo forgetting ${name}`} onClick={() => attempt(backend.undoForget(id))}>
        Undo
      </Button>
      <IconButton icon={X} label={`Forget ${name} for good`} onClick={() => void backend.confirmForget(id)} />
    </>
  );
  return (
    <>
      <Banner tone="info" actions={actions}>
        <strong>{name}</strong> was forgotten.{' '}
        {wasSignedIn && `Its sign-in is revoked unless you undo within ${REVOKE_AFTER_SECONDS} seconds.`}
      </Banner>
      {refusal}
    </>
  );
}
