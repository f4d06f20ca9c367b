#include "client/upload.h"

#include "core/base/text.h"

namespace ventral {

v1::EnrollmentFile UploadFile::Header() const {
  v1::EnrollmentFile header;
  header.set_name(Printable(name.empty() ? path.string() : name));
  if (box) *header.mutable_box() = *box;
  header.set_skip_if_unreadable(skip_if_unreadable);
  header.mutable_hints()->Assign(hints.begin(), hints.end());
  return header;
}

v1::PreviewDecision Upload::Decide() const {
  v1::PreviewDecision decision;
  decision.set_commit(confirm && confirm());
  if (!decision.commit() || !leave_out) return decision;
  for (const int number : leave_out()) decision.add_leave_out(number);
  return decision;
}

}  // namespace ventral
