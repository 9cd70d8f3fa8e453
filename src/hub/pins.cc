#include "hub/pins.h"

#include "text/unicode.h"

namespace hushpage::hub {

namespace {

constexpr const char* kSuryaTerms =
    "These weights are under Datalab's modified OpenRAIL-M licence, which is not open source. It "
    "bars organisations with more than "
    "US$5 million in revenue or funding, and Datalab's competitors, and it binds the model's "
    "output too. The full text is with the "
    "model datalab-to/surya-ocr-2.";

}  // namespace

std::uint64_t Pin::size() const {
  std::uint64_t total = 0;
  for (const RemoteFile& file : files) total += file.size;
  return total;
}

std::span<const Pin> pins() {
  static const std::vector<Pin> known = {
      {"granite-docling",
       "ibm-granite/granite-docling-258M",
       "982fe3b40f2fa73c365bdb1bcacf6c81b7184bfe",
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
      // The encoder under our own adapter, which is part of the program.
      {"hushpage-pii",
       "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
       "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
       "Apache-2.0",
       {
           {"config.json", 645, "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e",
            "c06d5b49495f044e6380e68a60538be17a6bd5d1"},
           {"tokenizer_config.json", 526,
            "5036ea374ffedd706e3bef33e2e0d6953cb868ef8a490e76e32ba0faa37a6b9b",
            "3c1b565ae10a15a1d0c31096f834af2fd9359e91"},
           {"tokenizer.json", 9081518,
            "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
            "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8"},
           {"model.safetensors", 470641600,
            "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
            "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"},
       }},
      {"gliner2-pii",
       "fastino/gliner2-privacy-filter-PII-multi",
       "1cb4166094dc58fa8d836429f060d6c95f62b495",
       "Apache-2.0",
       {
           {"tokenizer.json", 0,
            "f6df10ec83bea993035b2dd7c39345a3d4fcf23421c2adb6cb4ffc1e6d1bc4b5"},
           {"model.safetensors", 1228421964,
            "0280f6f39f6012da50b6640bad438d9b7e763a1b0102094115d1b710c4dd79b6"},
       },
       false},
      {"bina",
       "Reza2kn/Bina-0.1-Koochik",
       "9b5812be94e3e015142da22a4b61b34aad5d2c02",
       "OpenRAIL-M",
       {
           {"config.json", 0, "e0de22be177070f206106c184d062176fcda591d9114068c42489ffc550488de"},
           {"model.safetensors", 0,
            "2193be4ef3d2366438121a15b7a1dea2bb85b24f83145e5a39bfa1f387891ada"},
       },
       false,
       kSuryaTerms},
      {"surya",
       "datalab-to/surya-ocr-2",
       "3b3d4cdf88d6928b0acdc75181b13206ea67c4a3",
       "OpenRAIL-M",
       {},
       false,
       kSuryaTerms},
      {"bert-ner",
       "dslim/bert-base-NER",
       "d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc",
       "MIT",
       {
           {"config.json", 829, "a5dc77a0d60dadf5645103017f3c7b8ece4ef1b450bc1ea68e17da1d3ae7e515",
            "5ba43fd83a747fd40b3934d74f658ab2661a4c75"},
           {"tokenizer_config.json", 59,
            "4c052d60b505817149a29e88c5292d7779ddecfadbfc6208729e61403ec558ba",
            "55eff66c65a207adf4c141ab9426580d6d12102a"},
           {"vocab.txt", 213450, "eeaa9875b23b04b4c54ef759d03db9d1ba1554838f8fb26c5d96fa551df93d02",
            "2ea941cc79a6f3d7985ca6991ef4f67dad62af04"},
           {"model.safetensors", 433292294,
            "b04492186cfb45a64908487a17a9f8d6ddec3a403ef39db5bca688f0fa702a34",
            "b04492186cfb45a64908487a17a9f8d6ddec3a403ef39db5bca688f0fa702a34"},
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
