// After the magic string and a checksum come the parts that any release can read: the packer's version, the
// kernel info, the code and the sources. What follows them is read only by that version.

#include "abi/packed_image.h"

#include "abi/json.h"
#include "abi/stored_image.h"
#include "support/byte_stream.h"
#include "support/failure.h"
#include "support/version.h"

namespace kzig::abi {
namespace {

constexpr std::string_view kMagic = "kzig image 1\n";

void writeTexts(ByteWriter& writer, const std::vector<std::string>& texts) {
  writer.word(texts.size());
  for (const std::string& text : texts) writer.text(text);
}

std::vector<std::string> readTexts(ByteReader& reader) {
  std::vector<std::string> texts;
  for (uint64_t left = reader.word(); left > 0; --left) texts.emplace_back(reader.text());
  return texts;
}

void writeSources(ByteWriter& writer, const Sources& sources) {
  writeTexts(writer, sources.paths);
  writeTexts(writer, sources.libraryFolders);
  writer.word(sources.unsaved.has_value() ? 1 : 0);
  if (!sources.unsaved) return;
  writer.text(sources.unsaved->path());
  writer.text(sources.unsaved->text());
}

Sources readSources(ByteReader& reader) {
  Sources sources;
  sources.paths = readTexts(reader);
  sources.libraryFolders = readTexts(reader);
  if (reader.word() == 0) return sources;
  std::string path(reader.text());
  sources.unsaved.emplace(std::move(path), std::string(reader.text()));
  return sources;
}

/// A character for each feature.
std::string featureText(const FeatureSet& features) {
  std::string text;
  for (uint32_t index = 0; index < FeatureSet::kCapacity; ++index)
    text += features.contains(index) ? '1' : '0';
  return text;
}

FeatureSet featuresIn(std::string_view text) {
  FeatureSet features;
  for (uint32_t index = 0; index < std::min<size_t>(text.size(), FeatureSet::kCapacity); ++index) {
    if (text[index] == '1') features.add(index);
  }
  return features;
}

void writeSimulatorCode(ByteWriter& writer, const SimulatorCode& code) {
  writer.text(code.bitcode);
  writer.word(static_cast<uint64_t>(code.mode));
  writer.word(code.stacks.size());
  for (const auto& [kernel, need] : code.stacks) {
    writer.text(kernel);
    writer.word(need.bytes);
    writer.word(need.isBounded ? 1 : 0);
  }
}

SimulatorCode readSimulatorCode(ByteReader& reader) {
  SimulatorCode code = {.bitcode = std::string(reader.text()),
                        .mode = static_cast<OptimizeMode>(reader.word())};
  for (uint64_t left = reader.word(); left > 0; --left) {
    StackNeed& need = code.stacks[std::string(reader.text())];
    need = {.bytes = reader.word(), .isBounded = reader.word() != 0};
  }
  return code;
}

}  // namespace

std::string packImage(const Image& image) {
  ByteWriter writer;
  writer.text(kzigVersion());
  writer.text(toJson(image.info));
  // JSON cannot hold a template that is not UTF-8.
  writeTexts(writer, image.info.templates);
  writer.text(image.code);
  writeSources(writer, image.sources);
  writer.word(image.simulatorCode.has_value() ? 1 : 0);

  writer.text(featureText(image.info.target.features));
  if (image.simulatorCode) writeSimulatorCode(writer, *image.simulatorCode);
  return std::string(kMagic) + std::move(writer).sealed();
}

Image unpackImage(std::string_view bytes) {
  if (!bytes.starts_with(kMagic)) throw Failure("the bytes are no packed image");
  std::optional<ByteReader> reader = ByteReader::unseal(bytes.substr(kMagic.size()));
  if (!reader) throw Failure("the packed image is damaged or cut short");

  const bool isOfThisRelease = reader->text() == kzigVersion();
  Image image = {.info = fromJson(reader->text())};
  image.info.templates = readTexts(*reader);
  image.code = reader->text();
  image.sources = readSources(*reader);
  const bool hasSimulatorCode = reader->word() != 0;

  if (isOfThisRelease) image.info.target.features = featuresIn(reader->text());
  if (hasSimulatorCode) image.simulatorCode = isOfThisRelease ? readSimulatorCode(*reader) : SimulatorCode{};
  checkImage(image);
  return image;
}

}  // namespace kzig::abi
