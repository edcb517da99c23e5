import { isDeepStrictEqual } from 'node:util';
import type { Storage } from '../storage/storage';

interface KeyChange {
  from: string;
  to: string;
  /** Another server still has the old key, so it keeps its own copy. */
  isCopy: boolean;
}

/** Takes fixtures and remembered arguments along when an edit changes a server's key. It overwrites nothing. */
export function moveFixtures(storage: Storage, { from, to, isCopy }: KeyChange): void {
  const isOld = ({ serverKey }: { serverKey: string }): boolean => serverKey === from;
  const stays = (entry: { serverKey: string }): boolean => isCopy || !isOld(entry);
  storage.fixtures.refresh();
  storage.arguments.refresh();

  if (storage.fixtures.current.fixtures.some(isOld))
    storage.fixtures.update(({ fixtures }) => {
      const all = fixtures.filter(stays);
      for (const fixture of fixtures.filter(isOld)) {
        const siblings = all.filter(({ serverKey, tool }) => serverKey === to && tool === fixture.tool);
        for (let count = 1; ; count++) {
          const moved = {
            ...fixture,
            serverKey: to,
            name: count === 1 ? fixture.name : `${fixture.name} (${count})`,
          };
          const sameName = siblings.find(({ name }) => name === moved.name);
          if (!sameName) all.push(moved);
          if (!sameName || isDeepStrictEqual(sameName, moved)) break;
        }
      }
      return { fixtures: all };
    });

  if (storage.arguments.current.lastArguments.some(isOld))
    storage.arguments.update(({ lastArguments }) => {
      const isTaken = (tool: string): boolean =>
        lastArguments.some((entry) => entry.serverKey === to && entry.tool === tool);
      const moved = lastArguments.filter((entry) => isOld(entry) && !isTaken(entry.tool));
      return {
        lastArguments: [
          ...lastArguments.filter(stays),
          ...moved.map((entry) => ({ ...entry, serverKey: to })),
        ],
      };
    });
}
