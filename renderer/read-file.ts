import type { FileSource } from '../shared/stored';
import { formatBytes } from '../shared/text';

/** Throws for a file past the limit, before reading it. */
export async function sourceOfFile(file: File, maxBytes: number): Promise<FileSource> {
  if (file.size > maxBytes)
    throw new Error(`${file.name}: It is larger than ${formatBytes(maxBytes)}, the limit for such a file.`);
  const reader = new FileReader();
  await new Promise((resolve, reject) => {
    Object.assign(reader, { onload: resolve, onerror: () => reject(reader.error) });
    reader.readAsDataURL(file);
  });
  return { name: file.name, base64: String(reader.result).split(',')[1] ?? '' };
}
