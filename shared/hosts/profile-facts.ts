import { DIALECT_NAMES } from '../dialects';
import { FEATURE_NAMES, PERMISSION_FEATURES, type HostProfile } from './profile';

const list = (items: string[]): string => items.join(', ') || 'none';

/** A profile in words, as label and value. The window and the manual both show this. */
export function profileFacts(profile: HostProfile): [label: string, value: string][] {
  const { size, model, openAi } = profile;
  const axis = (fixed: number | undefined, most: number | undefined, free: string): string =>
    fixed ? `${fixed} px` : most ? `up to ${most} px` : free;
  const modelExtras = [
    model.structuredContent && 'structuredContent',
    model.widgetState && 'widget state',
    model.appOnlyTools && 'app-only tools',
  ];
  const injection = openAi?.isAlwaysInjected ? 'in every widget' : 'in Apps SDK widgets';
  return [
    ['Dialects', list(profile.dialects.map((dialect) => DIALECT_NAMES[dialect]))],
    ['Template MIME type', profile.isLenient ? 'any HTML' : 'only the standard ones'],
    [
      'Without a handshake',
      profile.needsHandshake ? 'hidden, and its calls wait' : 'shown, and its calls work',
    ],
    ['window.openai', openAi ? [injection, ...openAi.lacks].join(', without ') : 'absent'],
    [
      'Lacks',
      profile.lacks.length > 0 ? list(profile.lacks.map((feature) => FEATURE_NAMES[feature])) : 'nothing',
    ],
    [
      'Announced capabilities',
      profile.announcesOnly ? `only ${list(profile.announcesOnly)}` : 'all that it supports',
    ],
    [
      'Refuses a link or download with',
      profile.refusesWith === 'error' ? 'a JSON-RPC error' : 'a result with isError',
    ],
    ['Width', axis(size.width, size.maxWidth, 'fills the pane')],
    ['Height', axis(size.height, size.maxHeight, 'as the widget reports')],
    ['Display modes', list(profile.modes)],
    ['Adds to the CSP', list(describeAdditions(profile.cspAdditions))],
    ['Ignores in the CSP', list(profile.ignoredDomains)],
    ['Permissions', list(profile.permissions.map((permission) => PERMISSION_FEATURES[permission]))],
    ['Extra sandbox flags', list(profile.sandbox)],
    ['The model gets', list(['content', ...modelExtras.filter((extra) => extra !== false)])],
    ['Date of the sources', profile.date],
    ['Sources', profile.sources.join('; ')],
  ];
}

function describeAdditions(additions: Record<string, string[]>): string[] {
  const entries = Object.entries(additions);
  return [...new Set(entries.flatMap(([, sources]) => sources))].map((source) => {
    const directives = entries.filter(([, sources]) => sources.includes(source)).map(([name]) => name);
    return directives.length > 2 ? source : `${source} in ${directives.join(' and ')}`;
  });
}
