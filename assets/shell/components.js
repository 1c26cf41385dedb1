// Reseed's own Dash components, as `web/layout/components.py` names them. Dash supplies React.
import "reseed/pages/explore/rows.js";
import { FilmPlayer as Player } from "reseed/pages/lessons/player.js";
import "reseed/pages/lessons/quiz.js";
import { courier, Panel } from "reseed/shell/panel.js";
import { LinkedMap } from "reseed/stage/linked-map.js";
import { searchBox } from "reseed/stage/search.js";

/**
 * A component that draws one element, and hands it to plain code.
 * @param {(element: HTMLElement, props: any) => any} start May return something with an `update(props)`.
 */
function component(start) {
  return function Component(/** @type {any} */ props) {
    const [element, own] = [React.useRef(), React.useRef()];
    React.useLayoutEffect(() => {
      own.current ??= start(element.current, props) ?? {};
      own.current.props = props;
      own.current.update?.(props);
    });
    return React.createElement(
      "div",
      { id: props.id, className: props.className || undefined, ref: element },
      props.children,
    );
  };
}

export { DialogBody } from "reseed/shell/dialogs.js";
export const PanelView = component((element, props) => new Panel(element, props));
export const Courier = component(() => courier);
export const MapView = component((element) => new LinkedMap(element));
export const SearchBox = component(searchBox);
export const FilmPlayer = component((element, { slot }) => new Player(element, slot));
