#pragma once

#include <istream>
#include <optional>
#include <ostream>

#include "ventral/v1/gallery.pb.h"

// The export format of docs/formats.md, one object at a time.
namespace ventral {

class ExportWriter {
 public:
  explicit ExportWriter(std::ostream& file);

  void Write(const v1::StoredObject& object);
  // Without it, the file reads as cut off.
  void Finish();

 private:
  std::ostream& file_;
};

// Throws Error for a file that is foreign, newer, damaged or cut off.
class ExportReader {
 public:
  explicit ExportReader(std::istream& file);

  // Nothing at the end.
  std::optional<v1::StoredObject> Next();

 private:
  std::istream& file_;
};

// Whether the file starts as an export of any format does.
bool IsExport(std::istream& file);

}  // namespace ventral
