// The records that the scripts look into. `View`, `Local` and `Effects` are in `contract-types.d.ts`.

/** Names a map. `Visit.open` in Python says what each key means. In a report, `key` alone does. */
interface Origin {
  method?: string;
  perplexity?: number;
  seed?: number;
  tuning?: object;
  foreign?: boolean;
  /** Picked in the second space. */
  other?: boolean;
  twin?: boolean;
  column?: string;
  /** The rows are no claim of a cluster, and so get no verdict. */
  unjudged?: boolean;
  /** Picked from the list of all the maps. */
  all?: boolean;
  key?: string;
  /** On the static site, what holds the map's verdicts. */
  piece?: string;
}

/** A change to the view or the tab. Null removes a key, and Python gives a selection packed. */
type Change<Keys> = { [Key in keyof Keys]?: Keys[Key] | null | (Key extends "selection" ? string : never) };
/** A record that only Python looks into. */
type Patch = Record<string, any>;

/** Something to fetch, again for each new `version`; or that Python has `sent` under this name. */
interface Source {
  url: string;
  version?: unknown;
  sent?: boolean;
  /** A small map, which may share a request with others of its study. */
  together?: boolean;
}

/** What Python asks a slot's map to draw. */
interface Scene {
  /** The zoom is kept while this stays the same. */
  study?: string;
  message?: string;
  points?: Source;
  converging?: Source;
  /** Where only some points are `swept`, their places alone, for a thumbnail. */
  sketch?: Source;
  swept?: Source;
  standIn?: Scene;
  dimensions?: number;
  caption?: string;
  axisTitles?: string[];
  names?: Source;
  /** The study whose pictures its points have. */
  pictures?: string;
  /** Those that colour the points, and are named. */
  clusters?: Source;
  /** The groups of a finer level, which are named once the map is zoomed in. */
  parts?: Source;
  /** What only this map draws, which is outlined. */
  clumps?: Source;
  /** Its clumps are final, and so worth fetching before anyone looks. */
  judged?: boolean;
  column?: Source;
  annotations?: Source;
  neighbors?: Source;
  metric?: string;
  film?: Source;
  origin?: Origin;
  /** Goes to the view with any selection made here. */
  patch?: Change<View>;
  /** A key of the view that a click sets to the point, instead of selecting. */
  picks?: string;
  /** The sweep's maps by key. Of these `shown` is drawn, or if the scene `follows` the view, the view's own. */
  maps?: Record<string, Scene>;
  shown?: string;
  follows?: Origin;
  /** The origin of a cluster that is `listed`. */
  listOrigin?: Origin;
  /** False for none, or the id of an element that takes it. */
  legend?: boolean | string;
  bare?: boolean | "until selected";
  colorAll?: boolean;
  unlit?: boolean;
  unlabelled?: boolean;
  withZero?: boolean;
  /** Which of two spaces its map is of. */
  space?: string;
  findsPoint?: boolean;
}

/** Coordinates within -1 and 1. One that was turned to face the viewer has `depth`. */
interface Points {
  x: Float32Array;
  y: Float32Array;
  z?: Float32Array;
  depth?: Float32Array;
  /** Python's units are these times `scale`, plus `centre`. */
  scale: number;
  centre: number[];
}

/** For the light theme and for the dark one. */
type Color = [string, string];

interface Cluster {
  name: string;
  status: "trusted" | "flagged" | "checking";
  kind: "distinct" | "blended" | "unsupported" | "checking";
  /** What stands before its name. */
  sign: string;
  /** Whether it comes from all the maps. */
  listed: boolean;
  named: boolean;
  outlined: boolean;
  /** The point from which they are new rows, if any are. */
  firstNew?: number | null;
  /** Of its points: by its verdict, and whatever its verdict. `ink` is that of its name. */
  color: Color;
  fullColor: Color;
  ink: Color;
  symbol: string;
  /** The colour that stands for it on the map as that is painted now. */
  tint?: string;
  rows: string;
  members: number[];
}

interface Column {
  title: string;
  /** The first is for the rows that have no other. */
  swatches: { color: Color; symbol: string; label: string }[];
  /** Each point's swatch, a byte each, in base64. */
  painted: string;
  /** The words at the two ends of a scale. */
  ends?: [string, string];
  categories?: string[];
  codes?: number[];
  /** A date is in seconds since 1970. */
  values?: (number | null)[];
  unit?: "share" | "date";
}

interface Swatch {
  color: string;
  symbol?: string;
  label?: string;
}

/** Point i is drawn with `swatches[codes[i]]`, and `groups` has each swatch's points. */
interface Paint {
  codes: Uint16Array;
  swatches: Swatch[];
  groups: number[][];
  title?: string;
  legend?: Swatch[];
  ramp?: { steps: Swatch[]; low: string; high: string };
  describe?: (point: number) => string | undefined;
}

type Layer = Swatch & { points: number[]; size: number; every?: number; alpha?: number };
type Spot = [number, number];
/** The middle of the window on a map, and half its shorter side. Null is the whole map. */
type Zoom = number[] | null;

/** Where a map's coordinates fall on the screen. */
interface Frame {
  width: number;
  height: number;
  /** How far the dots take the map to be zoomed in. */
  magnified?: number;
  toX: (x: number) => number;
  toY: (y: number) => number;
}

/** A canvas over a map, and the room that is left on it for text. */
interface Surface {
  context: CanvasRenderingContext2D;
  frame: Frame;
  room: import("reseed/map/geometry.js").Room;
}

/** A point's number, or coordinates in Python's units. */
type Place = number | Spot;

/** A `line`, a `circle` or a `text`. Colours are names of CSS variables. */
interface Annotation {
  line?: Place[];
  arrow?: boolean;
  dashed?: boolean;
  circle?: Place;
  /** In pixels. `reach` is a radius in Python's units. */
  radius?: number;
  reach?: number;
  text?: string;
  at?: Place;
  shift?: Spot;
  size?: number;
  color?: string;
  fill?: string;
  width?: number;
  alpha?: number;
}

/** What the map component draws: a scene with its sources fetched. */
interface Picture {
  map: Points;
  paint: Paint;
  clusters?: Cluster[];
  parts?: Cluster[];
  clumps?: Cluster[];
  selection?: number[];
  chosen?: Cluster;
  /** Whether the selection was picked from the list, where it may be a part that the map does not draw. */
  isListed?: boolean;
  /** For the hover tip, and if `labelled` for writing beside points. */
  name?: (point: number) => string;
  labelled?: boolean;
  thumbnails?: import("reseed/map/pictures.js").Thumbnails;
  caption?: string;
  warning?: string;
  axisTitles?: string[];
  annotations?: Annotation[];
}

/** A Dash control's props, and how it is joined to the view: see `bind` in Python. */
interface Control extends Record<string, any> {
  key?: keyof View;
  does?: Record<string, Effects>;
}

/** What the server says of itself in the page's head. */
interface Facts {
  root: string;
  /** Where the static site keeps the library. */
  plotly?: string;
  token: string | null;
  networkUrl: string | null;
  uploads: boolean;
  data: string;
  listed: { value: string; label: string }[];
  /** The listed data sets whose links of version 1 need no migration. */
  unchanged: string[];
  pages: Record<string, { keeps: string[]; ownData: boolean }>;
}

/** The table of rows, as `rows/table.py` describes it. */
interface Table {
  grid: { props: Patch };
  study: string;
  /** Changes with the rows that it lists, and the ticks then go. */
  listed: string;
  /** Changes with the cells' values, which are then asked for again. */
  version: string;
  keys: string[];
  origin: Origin;
}

type NamedFile = { name: string; file: File };

declare var Plotly: any;
declare var dash_ag_grid: any;
declare var React: any;
declare var ReactDOM: any;
declare var reseed: object;
declare var dash_clientside: { set_props(id: string, props: object): void };
