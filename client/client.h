#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "client/credentials.h"
#include "client/streams.h"
#include "client/upload.h"
#include "core/base/error.h"
#include "proto/cpp/transport.h"
#include "ventral/v1/gallery.pb.h"
#include "ventral/v1/recognition.pb.h"

namespace ventral {

// A connection to a Ventral server. Calls block, and throw Error with the server's cause; the
// .proto files describe each. Thread-safe: call from several threads to use all the server's cores.
class Client {
 public:
  // `address` is HOST:PORT, or several with commas between. Calls go to each in turn, as they do to
  // all the addresses of one name. Connects on the first call. `timeout` bounds each call but
  // Enroll and the streams.
  explicit Client(const std::string& address = kDefaultAddress,
                  std::chrono::milliseconds timeout = std::chrono::minutes(1),
                  const Credentials& credentials = Credentials::FromEnvironment());
  Client(const std::string& address, const Credentials& credentials)
      : Client(address, std::chrono::minutes(1), credentials) {}
  ~Client();

  // Whether the server could be reached within `patience`.
  [[nodiscard]] bool WaitUntilReady(std::chrono::milliseconds patience) const;
  [[nodiscard]] v1::GetServerInfoResponse GetServerInfo() const;

  [[nodiscard]] v1::RecognizeResponse Recognize(const v1::RecognizeRequest& request) const;
  [[nodiscard]] v1::ClassifyResponse Classify(const v1::ClassifyRequest& request) const;

  [[nodiscard]] RecognitionStream OpenStream(const v1::StreamSettings& settings = {},
                                             const v1::SearchOptions& options = {}) const;

  [[nodiscard]] v1::ListCamerasResponse ListCameras() const;
  [[nodiscard]] v1::CameraResult GetCameraResult(const std::string& camera,
                                                 bool include_frame = false) const;
  [[nodiscard]] CameraWatch WatchCamera(const std::string& camera,
                                        bool include_frame = false) const;

  // Nothing if a preview was discarded.
  std::optional<v1::EnrollmentReceipt> Enroll(const Upload& upload);

  [[nodiscard]] v1::ListObjectsResponse ListObjects() const;
  [[nodiscard]] v1::GetObjectResponse GetObject(const std::string& label, bool brief = false) const;
  void RenameObject(const std::string& label, const std::string& new_label);
  void DeleteObject(const std::string& label);
  void DeleteView(const std::string& label, int64_t view_id,
                  const std::vector<int64_t>& more_view_ids = {});
  v1::UndoEnrollmentResponse UndoEnrollment(const v1::UndoEnrollmentRequest& request);
  void UpdateObject(const v1::UpdateObjectRequest& request);
  // Says that what is in `box` is not that object. Returns the counter-example's id.
  int64_t AddCounterExample(const std::string& label, v1::Frame frame, const v1::Box& box);
  void DeleteCounterExample(const std::string& label, int64_t id);
  // Damaged views are left out, and their ids put in `damaged`.
  [[nodiscard]] v1::StoredObject ExportObject(const std::string& label,
                                              std::vector<int64_t>* damaged = nullptr) const;
  v1::EnrollmentReceipt ImportObject(const v1::StoredObject& object);

 private:
  std::shared_ptr<Connection> connection_;
};

}  // namespace ventral
