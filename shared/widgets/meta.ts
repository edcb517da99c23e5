import {
  DISPLAY_MODES,
  PERMISSION_FEATURES,
  type DisplayMode,
  type HostProfile,
  type Permission,
} from '../hosts/profile';
import { asArray, asObject, asString, isObject, type JsonObject } from '../json';
import { readDomains, type DeclaredCsp } from './csp';

/** A setting, and the key that it was read from. */
export interface Declared<Value> {
  value: Value;
  key: string;
}

/** What a widget's resource asks of this host. */
export interface WidgetMeta {
  csp?: Declared<DeclaredCsp>;
  permissions?: Declared<Permission[]>;
  domain?: Declared<string>;
  prefersBorder?: Declared<boolean>;
  modes?: Declared<DisplayMode[]>;
  preferredMode?: Declared<DisplayMode>;
  description?: Declared<string>;
  renderData?: Declared<JsonObject>;
  /** In pixels; a size in other units is left to the host. */
  preferredSize?: Declared<{ width?: number; height?: number }>;
}

type Candidate = [value: unknown, key: string];

export function asDisplayMode(value: unknown): DisplayMode | undefined {
  return DISPLAY_MODES.find((mode) => mode === value);
}

export function asDisplayModes(value: unknown): DisplayMode[] | undefined {
  return Array.isArray(value) ? value.flatMap((mode) => asDisplayMode(mode) ?? []) : undefined;
}

/** The content item's `_meta.ui` wins whole over the listing's. The Apps SDK's keys come after both. */
export function readWidgetMeta(content: JsonObject, listing: JsonObject, profile: HostProfile): WidgetMeta {
  const [ui, place] = isObject(content.ui) ? [content.ui, 'content item'] : [asObject(listing.ui), 'listing'];
  const standard = (name: string): Candidate[] => [[ui[name], `_meta.ui.${name} of the ${place}`]];
  const prefixed = (name: string, pick = (value: unknown): unknown => value): Candidate[] => [
    [pick(content[name]), `_meta["${name}"] of the content item`],
    [pick(listing[name]), `_meta["${name}"] of the listing`],
  ];
  const openAi: typeof prefixed = (name, pick) => (profile.openAi ? prefixed(`openai/${name}`, pick) : []);
  const openAiUi = (name: string): Candidate[] => openAi('ui', (value) => asObject(value)[name]);

  return {
    csp: first([...standard('csp'), ...openAi('widgetCSP', camelCaseDomains)], (value) =>
      isObject(value) ? readDomains(value) : undefined,
    ),
    permissions: first(standard('permissions'), asPermissions),
    domain: first([...standard('domain'), ...openAi('widgetDomain')], asString),
    prefersBorder: first([...standard('prefersBorder'), ...openAi('widgetPrefersBorder')], (value) =>
      typeof value === 'boolean' ? value : undefined,
    ),
    modes: first(
      [...standard('availableDisplayModes'), ...openAiUi('availableDisplayModes')],
      asDisplayModes,
    ),
    preferredMode: first(
      [...standard('preferredDisplayMode'), ...openAiUi('preferredDisplayMode')],
      asDisplayMode,
    ),
    description: first(openAi('widgetDescription'), asString),
    renderData: first(prefixed('mcpui.dev/ui-initial-render-data'), (value) =>
      isObject(value) ? value : undefined,
    ),
    preferredSize: first(prefixed('mcpui.dev/ui-preferred-frame-size'), asFrameSize),
  };
}

function first<Value>(
  candidates: Candidate[],
  read: (value: unknown) => Value | undefined,
): Declared<Value> | undefined {
  for (const [raw, key] of candidates) {
    const value = read(raw);
    if (value !== undefined) return { value, key };
  }
  return undefined;
}

function camelCaseDomains(csp: unknown): JsonObject | undefined {
  if (!isObject(csp)) return undefined;
  return {
    connectDomains: csp.connect_domains,
    resourceDomains: csp.resource_domains,
    frameDomains: csp.frame_domains,
  };
}

function asPermissions(value: unknown): Permission[] | undefined {
  return isObject(value)
    ? (Object.keys(PERMISSION_FEATURES) as Permission[]).filter((name) => value[name])
    : undefined;
}

function asFrameSize(value: unknown): { width?: number; height?: number } | undefined {
  const [width, height] = asArray(value).map(
    (length) => Number(asString(length)?.replace(/px$/, '') ?? length) || undefined,
  );
  return Array.isArray(value) ? { width, height } : undefined;
}
