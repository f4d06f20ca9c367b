#include <webp/decode.h>
#include <webp/demux.h>

#include <memory>

#include "core/media/still/formats.h"

namespace ventral {

StoredStill DecodeWebp(std::string_view bytes, const SizeGate& gate) {
  const WebPData data{reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()};
  WebPBitstreamFeatures header{};
  if (WebPGetFeatures(data.bytes, data.size, &header) != VP8_STATUS_OK)
    throw DamagedStill("WebP", "its header cannot be read");
  gate(header.width, header.height);
  if (header.has_animation != 0) throw UnsupportedStill("animated WebP");

  cv::Mat pixels(header.height, header.width, header.has_alpha != 0 ? CV_8UC4 : CV_8UC3);
  const auto decode = header.has_alpha != 0 ? WebPDecodeBGRAInto : WebPDecodeBGRInto;
  if (decode(data.bytes, data.size, pixels.data, pixels.total() * pixels.elemSize(),
             static_cast<int>(pixels.step)) == nullptr) {
    throw DamagedStill("WebP", "its pixels cannot be read");
  }
  const std::unique_ptr<WebPDemuxer, void (*)(WebPDemuxer*)> chunks(WebPDemux(&data),
                                                                    WebPDemuxDelete);
  const auto chunk = [&](const char* name) {
    WebPChunkIterator found{};
    WebPDemuxGetChunk(chunks.get(), name, 1, &found);
    return std::string_view(reinterpret_cast<const char*>(found.chunk.bytes), found.chunk.size);
  };
  StoredStill still = SplitAlpha(pixels);
  still.profile = chunk("ICCP");
  still.orientation = ExifOrientation(chunk("EXIF"));
  return still;
}

}  // namespace ventral
