import {
  useEffect,
  useEffectEvent,
  useId,
  useLayoutEffect,
  useRef,
  type KeyboardEvent,
  type ReactNode,
  useState,
} from 'react';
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
  /** When it changes, the selected row is scrolled to the middle. */
  revealCount?: number;
  /** The user has scrolled. */
  onScrolled?(isAtEnd: boolean): void;
}

interface View {
  top: number;
  height: number;
  /** The row that was being followed when it was measured. */
  followed?: number;
}

const OVERSCAN = 8;

/** A listbox that draws only the rows in view. They have one height, so its work does not grow with their number. */
export function List<Item>(props: ListProps<Item>): ReactNode {
  const { label, items, rowHeight, selectedKey, keyOf, followIndex, revealCount } = props;
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  /** Where our own scrolling left the list, to tell it from the user's. */
  const ownScrollTop = useRef(0);
  const [view, setView] = useState<View>({ top: 0, height: 0 });
  const topToReveal = (index: number, { top, height }: View): number =>
    Math.min(index * rowHeight, Math.max(top, (index + 1) * rowHeight - height));
  // The rows that are about to be scrolled to, so that they are drawn in one pass.
  const top =
    followIndex === undefined || followIndex === view.followed ? view.top : topToReveal(followIndex, view);
  const first = Math.max(Math.min(Math.floor(top / rowHeight), items.length - 1) - OVERSCAN, 0);
  const shown = items.slice(first, first + Math.ceil(view.height / rowHeight) + 2 * OVERSCAN);
  const selectedIndex =
    selectedKey === undefined ? -1 : items.findIndex((item) => keyOf(item) === selectedKey);

  function reveal(index: number, isCentred = false): void {
    const element = scroller.current;
    if (!element || index < 0) return;
    const height = element.clientHeight;
    const from = isCentred ? (index + 0.5) * rowHeight - height / 2 : element.scrollTop;
    element.scrollTop = topToReveal(index, { top: from, height });
    ownScrollTop.current = element.scrollTop;
    measure();
  }

  function measure(): void {
    const { scrollTop = 0, clientHeight = 0 } = scroller.current ?? {};
    setView({ top: scrollTop, height: clientHeight, followed: followIndex });
  }

  const onResize = useEffectEvent(measure);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => onResize());
    if (scroller.current) observer.observe(scroller.current);
    return () => observer.disconnect();
  }, []);

  const viewHeight = view.height;
  /* oxlint-disable react/exhaustive-deps -- each scrolls for its own change only, never back over the user's scrolling */
  useLayoutEffect(() => reveal(followIndex ?? -1), [followIndex, items, viewHeight]);
  useLayoutEffect(() => reveal(revealCount ? selectedIndex : -1, true), [revealCount]);
  useEffect(() => reveal(followIndex === undefined ? selectedIndex : -1), [viewHeight]);
  useEffect(() => reveal(selectedIndex), [selectedKey]);
  /* oxlint-enable react/exhaustive-deps */

  function onKeyDown(event: KeyboardEvent): void {
    const page = Math.floor(viewHeight / rowHeight);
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
        measure();
        if (scrollTop === ownScrollTop.current) return;
        ownScrollTop.current = scrollTop;
        props.onScrolled?.(scrollHeight - scrollTop - clientHeight < rowHeight / 2);
      }}
    >
      <div style={{ height: items.length * rowHeight }}>
        {shown.map((item, offset) => {
          const index = first + offset;
          return (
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
          );
        })}
      </div>
    </div>
  );
}
