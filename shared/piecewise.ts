import type { Channel } from './backend-api';

export const PIECE_LENGTH = 500_000;
/** Prefixes of a piece. No complete message starts with either. */
const MORE = '+';
const LAST = '=';

/** Sends a long message in pieces, so that receiving it does not block the page. */
export function piecewise(channel: Channel): Channel {
  return {
    send(message) {
      if (message.length <= PIECE_LENGTH) return channel.send(message);
      for (let start = 0, end: number; start < message.length; start = end) {
        end = start + PIECE_LENGTH;
        // Half of a surrogate pair would not survive UTF-8.
        if ((message.codePointAt(end - 1) ?? 0) > 0xffff) end++;
        channel.send((end < message.length ? MORE : LAST) + message.slice(start, end));
      }
    },
    subscribe(listener) {
      const pieces: string[] = [];
      channel.subscribe((piece) => {
        if (piece[0] !== MORE && piece[0] !== LAST) return listener(piece);
        pieces.push(piece.slice(1));
        if (piece[0] === LAST) listener(pieces.splice(0).join(''));
      });
    },
  };
}
