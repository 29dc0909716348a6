#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/driver/encoding.h"
#include "model/driver/system.h"

namespace csim::model {

// Carries whole messages over a stream socket, each behind its length.
class Channel {
 public:
  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}

  int descriptor() const { return socket_.get(); }

  // Both return false once the other end has gone.
  bool post(std::string_view message) {
    Encoder framed;
    framed.text(message);
    return send_all(socket_, framed.take());
  }
  bool receive() { return receive_some(socket_, received_); }

  // The oldest message that has arrived in full.
  std::optional<std::string> take_message() {
    if (received_.size() < kWordSize) return std::nullopt;
    const uint64_t size = Decoder(received_).word();
    if (received_.size() - kWordSize < size) return std::nullopt;
    std::string message = std::exchange(received_, received_.substr(kWordSize + size));
    message.erase(0, kWordSize).resize(size);
    return message;
  }

 private:
  Descriptor socket_;
  std::string received_;
};

}  // namespace csim::model
