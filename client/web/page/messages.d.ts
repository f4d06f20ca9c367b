// The parts of proto/ventral/v1 that the page reads, as Protobuf's JSON gives them.

interface Detection {
  label: string;
  score: number;
  box: { x: number; y: number; width: number; height: number };
  observed: boolean;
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
}

interface CameraStatus {
  name: string;
  state: string;
  error: string;
}

interface CameraNews {
  camera: CameraStatus;
  result?: SearchResult & { jpeg: string };
}

interface ObjectList {
  objects: { label: string; views: number }[];
  galleryVersion: string;
}

interface ObjectViews {
  views: { id: string; turnDegrees?: number; thumbnailJpeg: string }[];
}

interface EnrollmentReport {
  views: unknown[];
  advice: string[];
  lookAlikes: { label: string }[];
  contactSheetJpeg: string;
}

interface EnrollmentStep {
  progress?: { stage: string; fraction: number };
  report?: EnrollmentReport;
  receipt?: unknown;
}
