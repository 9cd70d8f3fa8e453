#include "hub/pins.h"

#include "text/unicode.h"

namespace hushpage::hub {

std::uint64_t Pin::size() const {
  std::uint64_t total = 0;
  for (const RemoteFile& file : files) total += file.size;
  return total;
}

std::span<const Pin> pins() {
  static const std::vector<Pin> known = {
      {"granite-docling",
       "ibm-granite/granite-docling-258M",
       "cfc93c2fafd4b19bc7ea2f4206d4579d0ab9de6a",
       "Apache-2.0",
       {
           {"config.json", 1641, "4fbb5d2ad9549663e5740b36a5f45cb3d861d20d2e1c158af8569765f9864f30",
            "6a652f5b56550a9291c6a6bb019ade3744a8c8bb"},
           {"generation_config.json", 169,
            "369256b622c73d709b248da31ba4332ef19c01dec6e311d8e4b671bc1321bc06",
            "172b1f940804da1f6d8b8c2a807e0f3163122211"},
           {"preprocessor_config.json", 486,
            "6cb6e36d6fcb88ca1502c4a26750715dc3e7dedddc9a8f17b27d8d167d1457e7",
            "893236748032d4bf033823d6a4a0d62b78b6bc0e"},
           {"tokenizer.json", 7153134,
            "673ef3c60759806916ebf37c5d9b79f7ffd53a1419f1ebd75bfec8f177c2b1b3",
            "d3eef61ed03b4b5f9a18bbd7c330a0ef7e5de02e"},
           {"model.safetensors", 515093104,
            "1cdad234deb1cde18ee6a586f849057f19851daf1fedce2e40aff791dbe46f61",
            "1cdad234deb1cde18ee6a586f849057f19851daf1fedce2e40aff791dbe46f61"},
       }},
  };
  return known;
}

const Pin* find_pin(std::string_view name) {
  for (const Pin& pin : pins()) {
    if (replace_all(name, "_", "-") == pin.name || name == pin.repository) return &pin;
  }
  return nullptr;
}

}  // namespace hushpage::hub
