import { Info } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { HostProfile } from '../../../shared/hosts/profile';
import { profileFacts } from '../../../shared/hosts/profile-facts';
import { HOST_PROFILES } from '../../../shared/hosts/profiles';
import { IconButton } from '../../kit/button';
import { Dialog } from '../../kit/dialog';
import { Facts } from '../../kit/facts';
import { Select } from '../../kit/select';
import { backend } from '../../stores/backend';
import { profileOf, usePreferences } from '../../stores/preferences';

export function HostChooser(): ReactNode {
  const profile = usePreferences(profileOf);
  const hosts = usePreferences((state) => state.hosts);
  const [isExplaining, setExplaining] = useState(false);
  return (
    <>
      <IconButton icon={Info} label="About this host" onClick={() => setExplaining(true)} />
      <Select
        label="Host profile"
        value={profile.id}
        options={hosts.map(({ id, name }) => ({ value: id, title: `Host: ${name}` }))}
        onChange={(host) => void backend.choose({ host })}
      />
      {isExplaining && <HostDialog profile={profile} onClose={() => setExplaining(false)} />}
    </>
  );
}

function HostDialog({ profile, onClose }: { profile: HostProfile; onClose(): void }): ReactNode {
  const auto = new Map(profileFacts(HOST_PROFILES.auto));
  const facts = profileFacts(profile).map(([label, value]) => ({
    label,
    value,
    isMarked: value !== auto.get(label) && label !== 'Date of the sources' && label !== 'Sources',
  }));
  return (
    <Dialog title={`Host: ${profile.name}`} onClose={onClose}>
      <div className="host-intro">
        <p>{profile.summary}</p>
        {profile.isApproximation && (
          <p className="muted">
            This is an approximation, made from dated second-hand records and never compared with the product
            itself. Where the records are silent it follows the specification, without view state, sampling or
            view tools.
          </p>
        )}
        {profile.id !== 'auto' && <p className="muted">Marked rows differ from Auto.</p>}
      </div>
      <div className="pane-body" tabIndex={0}>
        <Facts facts={facts} />
      </div>
    </Dialog>
  );
}
