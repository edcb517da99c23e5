import type { McpUiStyles } from '@modelcontextprotocol/ext-apps/app-bridge';
import { FONT_STACKS } from '../sandbox/frame-protocol';

type Pair = [light: string, dark: string];

const COLORS: Record<string, Record<string, Pair>> = {
  background: {
    primary: ['#ffffff', '#1b1d22'],
    secondary: ['#f5f6f8', '#23262d'],
    tertiary: ['#ebedf1', '#2d313a'],
    inverse: ['#1c2027', '#e7e9ee'],
    ghost: ['transparent', 'transparent'],
    info: ['#e8effe', '#1e2c4a'],
    danger: ['#fdeceb', '#3d2122'],
    success: ['#e5f5ea', '#1a3324'],
    warning: ['#fdf3dc', '#3a2f16'],
    disabled: ['#f0f1f4', '#26292f'],
  },
  text: {
    primary: ['#1c2027', '#e7e9ee'],
    secondary: ['#555d6b', '#a8afbc'],
    tertiary: ['#6b7382', '#8f97a6'],
    inverse: ['#ffffff', '#1b1d22'],
    ghost: ['#6b7382', '#8f97a6'],
    info: ['#2458d3', '#8fb2ff'],
    danger: ['#b92b22', '#ff938a'],
    success: ['#17703a', '#6fd394'],
    warning: ['#855a00', '#f0c25c'],
    disabled: ['#9aa1ad', '#646b78'],
  },
  border: {
    primary: ['#d3d7df', '#434955'],
    secondary: ['#e1e4ea', '#353a44'],
    tertiary: ['#ebedf1', '#2d313a'],
    inverse: ['#434955', '#d3d7df'],
    ghost: ['transparent', 'transparent'],
    info: ['#9db8f5', '#3f5d9e'],
    danger: ['#f0aaa5', '#8a423e'],
    success: ['#97d3ab', '#35744c'],
    warning: ['#e6c67a', '#806628'],
    disabled: ['#e1e4ea', '#353a44'],
  },
  ring: {
    primary: ['#2458d3', '#8fb2ff'],
    secondary: ['#6b7382', '#8f97a6'],
    inverse: ['#ffffff', '#1b1d22'],
    info: ['#2458d3', '#8fb2ff'],
    danger: ['#b92b22', '#ff938a'],
    success: ['#17703a', '#6fd394'],
    warning: ['#855a00', '#f0c25c'],
  },
};

const FONT_SIZES: Record<string, Record<string, number>> = {
  text: { xs: 12, sm: 14, md: 16, lg: 18 },
  heading: { xs: 12, sm: 14, md: 16, lg: 20, xl: 24, '2xl': 28, '3xl': 36 },
};

const OTHERS = {
  '--font-sans': FONT_STACKS.sans,
  '--font-mono': FONT_STACKS.mono,
  '--font-weight-normal': '400',
  '--font-weight-medium': '500',
  '--font-weight-semibold': '600',
  '--font-weight-bold': '700',
  '--border-radius-xs': '2px',
  '--border-radius-sm': '4px',
  '--border-radius-md': '8px',
  '--border-radius-lg': '12px',
  '--border-radius-xl': '16px',
  '--border-radius-full': '9999px',
  '--border-width-regular': '1px',
  '--shadow-hairline': '0 0 0 1px #0000000f',
  '--shadow-sm': '0 1px 2px #00000014',
  '--shadow-md': '0 3px 8px #0000001f',
  '--shadow-lg': '0 10px 24px #00000029',
};

/** All the style variables of MCP Apps. A view rejects any name outside the specification's list. */
export function styleVariables(theme: 'light' | 'dark'): McpUiStyles {
  // Plain colours, not light-dark(), so that they are right in a widget that sets no colour scheme.
  const colors = Object.entries(COLORS).flatMap(([role, pairs]) =>
    Object.entries(pairs).map(([name, [light, dark]]) => [
      `--color-${role}-${name}`,
      theme === 'dark' ? dark : light,
    ]),
  );
  const fonts = Object.entries(FONT_SIZES).flatMap(([role, sizes]) =>
    Object.entries(sizes).flatMap(([name, size]) => [
      [`--font-${role}-${name}-size`, `${size}px`],
      [`--font-${role}-${name}-line-height`, role === 'text' ? '1.5' : '1.25'],
    ]),
  );
  return Object.fromEntries([...colors, ...fonts, ...Object.entries(OTHERS)]) as McpUiStyles;
}
