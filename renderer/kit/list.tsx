import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useId, useLayoutEffect, useRef, type KeyboardEvent, type ReactNode } from 'react';
import './list.css';

interface ListProps<Item> {
  label: string;
  items: Item[];
  rowHeight: number;
  selectedKey: string | undefined;
  keyOf(item: Item): string;
  render(item: Item): ReactNode;
  onSelect(item: Item): void;
  /** Arrows only move; Enter or a click also opens. */
  onOpen?(item: Item): void;
  onKeyDown?(key: string): void;
  /** A row to keep in view. */
  followIndex?: number;
  /** The user has scrolled. */
  onScrolled?(isAtEnd: boolean): void;
}

/** A virtualised listbox with rows of one height. */
export function List<Item>(props: ListProps<Item>): ReactNode {
  const { label, items, rowHeight, selectedKey, keyOf, followIndex } = props;
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  /** Where our own scrolling left the list, to tell it from the user's. */
  const ownScrollTop = useRef(0);
  const virtualizer = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 12,
  });
  const selectedIndex =
    selectedKey === undefined ? -1 : items.findIndex((item) => keyOf(item) === selectedKey);

  function reveal(index: number): void {
    const element = scroller.current;
    if (!element || index < 0) return;
    const top = index * rowHeight;
    element.scrollTop = Math.min(top, Math.max(element.scrollTop, top + rowHeight - element.clientHeight));
    ownScrollTop.current = element.scrollTop;
  }

  const viewHeight = virtualizer.scrollRect?.height;
  /* eslint-disable react-hooks/exhaustive-deps -- each scrolls for its own change only, never back over the user's scrolling */
  useLayoutEffect(() => reveal(followIndex ?? -1), [followIndex, items, viewHeight]);
  useEffect(() => reveal(selectedIndex), [selectedKey]);
  /* eslint-enable react-hooks/exhaustive-deps */

  function onKeyDown(event: KeyboardEvent): void {
    const page = Math.floor((viewHeight ?? 0) / rowHeight);
    const step = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: page,
      PageUp: -page,
      End: items.length,
      Home: -items.length,
    }[event.key];
    const item = items[Math.min(Math.max(selectedIndex + (step ?? 0), 0), items.length - 1)];
    if (item === undefined) return;
    if (step !== undefined) {
      event.preventDefault();
      props.onSelect(item);
    } else if (event.key === 'Enter') props.onOpen?.(item);
    else props.onKeyDown?.(event.key);
  }

  return (
    <div
      ref={scroller}
      className="list"
      role="listbox"
      aria-label={label}
      aria-activedescendant={selectedIndex === -1 ? undefined : `${id}-${selectedIndex}`}
      tabIndex={0}
      onKeyDown={onKeyDown}
      onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
        if (scrollTop === ownScrollTop.current) return;
        ownScrollTop.current = scrollTop;
        props.onScrolled?.(scrollHeight - scrollTop - clientHeight < rowHeight / 2);
      }}
    >
      <div style={{ height: items.length * rowHeight }}>
        {virtualizer.getVirtualItems().map(({ index }) => {
          const item = items[index];
          return (
            item !== undefined && (
              <div
                key={keyOf(item)}
                id={`${id}-${index}`}
                className="list-row"
                role="option"
                aria-selected={index === selectedIndex}
                aria-posinset={index + 1}
                aria-setsize={items.length}
                style={{ top: index * rowHeight, height: rowHeight }}
                onClick={() => {
                  props.onSelect(item);
                  props.onOpen?.(item);
                }}
              >
                {props.render(item)}
              </div>
            )
          );
        })}
      </div>
    </div>
  );
}
