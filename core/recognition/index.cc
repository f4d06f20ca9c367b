#include "core/recognition/index.h"

#include <algorithm>

#include "core/gallery/label.h"
#include "core/recognition/views/known_object.h"

namespace ventral {

const KnownObject* Index::Find(const std::string& label) const {
  const auto found = std::ranges::find(objects(), label, &KnownObject::label);
  return found == objects().end() ? nullptr : found->get();
}

std::optional<std::string> Index::Spell(const std::string& label) const {
  if (Has(label)) return label;
  std::vector<std::string> labels;
  labels.reserve(objects().size());
  for (const auto& object : objects()) labels.push_back(object->label);
  return MatchLabel(label, labels);
}

}  // namespace ventral
