import { Emitter } from '../emitter';
import { describeIssues, excerpt } from '../text';
import type { HostId, HostProfile } from './profile';
import { HostProfileSchema } from './profile-schema';
import { HOST_PROFILES } from './profiles';

/** The host profiles that can be chosen: the built-in ones, then any that were added. */
export class HostRegistry {
  readonly onAdd = new Emitter<HostProfile>();
  private readonly profiles = new Map<HostId, HostProfile>(Object.entries(HOST_PROFILES));

  all(): HostProfile[] {
    return [...this.profiles.values()];
  }

  /** Throws for an unknown id. */
  get(id: HostId): HostProfile {
    const profile = this.profiles.get(id);
    if (profile) return profile;
    throw new Error(
      `There is no host profile "${excerpt(id, 60)}". The known ones: ${[...this.profiles.keys()].join(', ')}.`,
    );
  }

  /** For an id from a stored file or a recording, which must open even without its profile. */
  orAuto(id: HostId, notify?: (notice: string) => void): HostId {
    if (this.profiles.has(id)) return id;
    notify?.(`There is no host profile "${excerpt(id, 60)}", so Auto is used instead.`);
    return HOST_PROFILES.auto.id;
  }

  /** Throws if the profile is invalid, or its id is taken. */
  add(candidate: unknown): HostProfile {
    const { data: profile, error } = HostProfileSchema.safeParse(candidate);
    if (error) throw new Error(`The host profile is invalid. ${describeIssues(error.issues)}`);
    if (this.profiles.has(profile.id)) throw new Error(`There is already a host profile "${profile.id}".`);
    this.profiles.set(profile.id, profile);
    this.onAdd.emit(profile);
    return profile;
  }
}
