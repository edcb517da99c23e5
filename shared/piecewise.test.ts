import { expect, test } from 'vitest';
import { PIECE_LENGTH, piecewise } from './piecewise';

test.each([PIECE_LENGTH - 2, PIECE_LENGTH - 1, PIECE_LENGTH, PIECE_LENGTH * 2 - 2])(
  'a message with an emoji at %i comes through UTF-8 whole',
  (place) => {
    const [heard, lengths] = [[], []];
    let deliver;
    const channel = piecewise({
      send: (piece) => lengths.push(piece.length) && deliver(Buffer.from(piece).toString()),
      subscribe: (listener) => (deliver = listener),
    });
    channel.subscribe((message) => heard.push(message));
    const message = `${'{'.repeat(place)}🎉`;
    channel.send(message);
    channel.send('{}');
    expect(heard.map((text) => text === message || text)).toEqual([true, '{}']);
    expect(Math.max(...lengths)).toBeLessThanOrEqual(PIECE_LENGTH + 2);
  },
);
