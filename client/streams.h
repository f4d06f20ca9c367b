#pragma once

#include <memory>
#include <optional>

#include "ventral/v1/camera.pb.h"
#include "ventral/v1/recognition.pb.h"

namespace ventral {

struct Connection;

// Frames out and results back, from Client::OpenStream. One thread may send while another receives.
// The call is cancelled when this goes.
class RecognitionStream {
 public:
  RecognitionStream(std::shared_ptr<Connection> connection, const v1::StreamSettings& settings,
                    const v1::SearchOptions& options);
  ~RecognitionStream();

  // False once the call has ended; Receive then says why. `options` replace the earlier ones.
  bool Send(v1::Frame frame, const std::optional<v1::SearchOptions>& options = std::nullopt);

  // No more frames will come.
  void Close();

  // Waits for the next result. Gives nothing after the last one of a closed stream. Throws Error if
  // the call failed, and for a frame that could not be searched, after which the stream goes on.
  std::optional<v1::RecognizeStreamResponse> Receive();

  // Ends any wait in the others, from any thread.
  void Cancel();

 private:
  struct Call;
  std::unique_ptr<Call> call_;
};

// News from one of the server's cameras, from Client::WatchCamera. Ends when this goes.
class CameraWatch {
 public:
  CameraWatch(std::shared_ptr<Connection> connection, const v1::WatchCameraRequest& request);
  ~CameraWatch();

  // Waits for the next result or failure. Throws Error when the call has ended.
  v1::WatchCameraResponse Receive();

  // Ends a wait in Receive, from any thread.
  void Cancel();

 private:
  struct Call;
  std::unique_ptr<Call> call_;
};

}  // namespace ventral
