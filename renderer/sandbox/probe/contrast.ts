import { parentOf } from './dom';

type Rgba = [red: number, green: number, blue: number, alpha: number];

const HOST_SURFACES: Record<'light' | 'dark', Rgba> = { light: [255, 255, 255, 1], dark: [27, 29, 34, 1] };

let canvas: OffscreenCanvasRenderingContext2D | null;
const parsed = new Map<string, Rgba>();

/** A canvas reads every colour syntax that the browser does. */
export function parseColor(color: string): Rgba {
  canvas ??= new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  let rgba = parsed.get(color);
  if (!rgba && canvas) {
    canvas.clearRect(0, 0, 1, 1);
    canvas.fillStyle = color;
    canvas.fillRect(0, 0, 1, 1);
    const [red = 0, green = 0, blue = 0, alpha = 0] = canvas.getImageData(0, 0, 1, 1).data;
    parsed.set(color, (rgba = [red, green, blue, alpha / 255]));
  }
  return rgba ?? [0, 0, 0, 0];
}

function over([red, green, blue, alpha]: Rgba, below: Rgba): Rgba {
  const mix = (top: number, bottom: number): number => top * alpha + bottom * (1 - alpha);
  return [mix(red, below[0]), mix(green, below[1]), mix(blue, below[2]), 1];
}

function luminance([red, green, blue]: Rgba): number {
  const linear = (channel: number): number => (channel / 255) ** 2.2;
  return 0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue);
}

/** A page with no background of its own lies on the host's, as it does in hosts that set no colour scheme on the frame. */
function backgroundOf(element: Element | undefined, isHostDark: boolean): Rgba | undefined {
  if (!element) return HOST_SURFACES[isHostDark ? 'dark' : 'light'];
  const { backgroundColor, backgroundImage } = getComputedStyle(element);
  if (backgroundImage !== 'none') return undefined;
  const own = parseColor(backgroundColor);
  const below = own[3] === 1 ? own : backgroundOf(parentOf(element), isHostDark);
  return below && over(own, below);
}

/** Nothing where it cannot be told: on a picture or a gradient, or in a drawing. */
export function contrastOf(
  element: Element,
  isHostDark: boolean,
): { ratio: number; isOnLight: boolean } | undefined {
  const background = element instanceof HTMLElement ? backgroundOf(element, isHostDark) : undefined;
  if (!background) return undefined;
  const text = luminance(over(parseColor(getComputedStyle(element).color), background)) + 0.05;
  const behind = luminance(background) + 0.05;
  return { ratio: Math.max(text / behind, behind / text), isOnLight: behind > 0.6 };
}
