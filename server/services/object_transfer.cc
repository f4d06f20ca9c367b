#include "server/services/object_transfer.h"

#include <spdlog/spdlog.h>

#include "core/base/error.h"
#include "core/base/numeric/parallel_for.h"
#include "core/base/text.h"
#include "core/gallery/label.h"
#include "core/recognition/views/known_object.h"
#include "server/services/property_messages.h"
#include "trainer/enrollment/draft_messages.h"

namespace ventral {

v1::ExportObjectResponse ExportObject(Gallery& gallery, const std::string& label) {
  v1::ExportObjectResponse response;
  const ObjectEntry object = gallery.Find(label);
  std::map<int64_t, ViewHistory> histories = gallery.ReadHistory(object.label);
  response.mutable_object()->set_label(object.label);
  for (const ViewEntry& entry : object.views) {
    const std::optional<StoredView> stored = gallery.ReadView(entry.id);
    if (!stored) {
      throw Error(Error::Code::kUnavailable,
                  "\"" + label + "\" changed during its export; try again");
    }
    if (DecodeIfIntact(*stored)) {
      v1::StoredView& view = *response.mutable_object()->add_views() = ToMessage(*stored);
      if (const auto& source = histories[entry.id].source)
        *view.mutable_source() = ToMessage(*source);
    } else {
      response.add_damaged_view_ids(entry.id);
      spdlog::error("{}, and was not exported", DescribeDamage(object.label, entry.id));
    }
  }
  if (object.properties != ObjectProperties())
    *response.mutable_object()->mutable_properties() = ToMessage(object.properties);
  for (const int64_t id : object.counter_examples) {
    const std::optional<StoredView> stored = gallery.ReadCounterExample(id);
    if (!stored) continue;
    // As it is, so that an import names one that is damaged.
    *response.mutable_object()->add_counter_examples() = ToMessage(*stored);
  }
  return response;
}

Import PrepareImport(const v1::StoredObject& object, const Model& model) {
  ValidateLabel(object.label());
  if (object.views_size() > kMaxViewsPerObject ||
      object.counter_examples_size() > kMaxCounterExamples) {
    throw Error(Error::Code::kResourceExhausted,
                "an object can have " + std::to_string(kMaxViewsPerObject) +
                    " views at most, and " + std::to_string(kMaxCounterExamples) +
                    " counter-examples");
  }
  Import import;
  import.addition.label = object.label();
  import.addition.verbatim = true;  // Or two objects of one gallery could merge.
  import.addition.model_hash = model.hash();
  std::vector<NewView> views(object.views_size());
  std::vector<std::string> failures(views.size());
  ParallelFor(views.size(), [&](int i) {
    const v1::StoredView& view = object.views(i);
    views[i].stored = ToStoredView(view);
    try {
      views[i].features = DescribeView(model, DecodeView(views[i].stored));
      if (const v1::ViewSource& source = view.source(); view.has_source())
        views[i].source = ToSource(source.name(), source.frame(), source.box());
    } catch (const Error& error) {
      failures[i] = "view " + std::to_string(i + 1) + " was left out: " + Printable(error.what());
    }
  });
  for (size_t i = 0; i < views.size(); ++i) {
    if (failures[i].empty()) {
      import.addition.views.push_back(std::move(views[i]));
    } else {
      import.left_out.push_back(std::move(failures[i]));
    }
  }
  if (import.addition.views.empty() && !import.left_out.empty())
    throw Error(Error::Code::kInvalidArgument, "no view can be imported; " + import.left_out[0]);
  import.addition.properties = ToProperties(object.properties());
  for (int i = 0; i < object.counter_examples_size(); ++i) {
    StoredView stored = ToStoredView(object.counter_examples(i));
    if (DecodeIfIntact(stored)) {
      import.addition.counter_examples.push_back(std::move(stored));
    } else {
      import.left_out.push_back("counter-example " + std::to_string(i + 1) +
                                " was left out: it is damaged");
    }
  }
  return import;
}

}  // namespace ventral
