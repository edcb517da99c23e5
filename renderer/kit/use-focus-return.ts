import { useEffect, useState } from 'react';

/** When the component goes, gives the focus back to what had it before, unless something else has taken it. */
export function useFocusReturn(): void {
  const [opener] = useState(document.activeElement);
  useEffect(
    () => () => {
      const isFree = document.activeElement === document.body || document.activeElement === opener;
      if (isFree && opener instanceof HTMLElement) opener.focus({ preventScroll: true });
    },
    [opener],
  );
}
