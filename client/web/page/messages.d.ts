// The parts of proto/ventral/v1 that the page reads, as Protobuf's JSON gives them.

interface Point {
  x: number;
  y: number;
}

interface Box extends Point {
  width: number;
  height: number;
}

interface Mark {
  box?: Box;
  point?: Point;
}

interface Detection {
  label: string;
  score: number;
  box: Box;
  rawBox?: Box;
  outline: Point[];
  observed: boolean;
}

interface ComingOrGoing {
  kind: string;
  timestamp: string;
  detection: Detection;
  interrupted: boolean;
}

interface AreaActivity {
  area: string;
  columns: number;
  rows: number;
  neurons: number;
  responses: string;
}

interface SearchResult {
  frame: { width: number; height: number };
  detections: Detection[];
  activity?: AreaActivity[];
  events?: ComingOrGoing[];
}

interface CameraStatus {
  name: string;
  state: string;
  error: string;
}

interface CameraNews {
  camera: CameraStatus;
  result?: SearchResult & { jpeg: string };
  events: ComingOrGoing[];
}

interface ObjectSummary {
  label: string;
  views: number;
}

interface StoredPicture {
  id: string;
  turnDegrees?: number;
  thumbnailJpeg: string;
}

interface Properties {
  threshold?: number;
  sizeMeters?: number;
  data: Record<string, string>;
}

interface ObjectDetails {
  views: StoredPicture[];
  counterExamples: StoredPicture[];
  properties: Properties;
}

interface CutOutView {
  file: string;
  frame: number;
  doubtful: boolean;
  pictureJpeg: string;
}

interface EnrollmentReport {
  views: CutOutView[];
  advice: string[];
  lookAlikes: { label: string }[];
}

interface Receipt {
  viewsAdded: number;
  viewsTotal: number;
  repeated: boolean;
  leftOut: string[];
}

interface EnrollmentStep {
  progress?: { stage: string; fraction: number };
  report?: EnrollmentReport;
  receipt?: Receipt;
}
