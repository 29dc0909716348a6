#include "model/driver/outcome.h"

#include "model/driver/encoding.h"
#include "model/text.h"

namespace csim::model {
namespace {

void encode_value(Encoder& out, const ParameterValue& value) {
  std::visit(
      [&]<class T>(const T& content) {
        if constexpr (std::is_same_v<T, std::string>) {
          out.text(content);
        } else if constexpr (std::is_same_v<T, double>) {
          out.real(content);
        } else {
          out.word(static_cast<uint64_t>(content));
        }
      },
      value);
}

ParameterValue decode_value(Decoder& in, ParameterType type) {
  switch (type) {
    case ParameterType::kDouble:
      return in.real();
    case ParameterType::kInt:
      return static_cast<int>(in.word());
    case ParameterType::kLong:
      return static_cast<long>(in.word());
    case ParameterType::kBool:
      return in.word() != 0;
    case ParameterType::kString:
      break;
  }
  return in.text();
}

// No count is trusted with an allocation: each item takes bytes, and those run out.
Products decode_products(std::string_view bytes, ParameterTable parameters) {
  Decoder in(bytes);
  Products products;
  for (const ParameterDescription& parameter : parameters) {
    products.parameters.push_back(decode_value(in, parameter.type));
  }
  for (uint64_t left = in.word(); left > 0; --left) {
    products.results.push_back({in.text(), in.real()});
  }
  for (uint64_t left = in.word(); left > 0; --left) {
    products.files_read.insert({in.text(), in.word()});
  }
  for (uint64_t left = in.word(); left > 0; --left) {
    products.records.push_back({in.text(), in.text(), in.text()});
    if (!is_table_name(products.records.back().table)) throw MalformedData();
  }
  for (uint64_t left = in.word(); left > 0; --left) products.histogram_files.push_back(in.text());
  products.view = in.text();
  in.expect_end();
  return products;
}

}  // namespace

std::string encode(const Task& task) {
  Encoder out;
  out.word(task.executable);
  out.word(task.scenario);
  out.word(task.replication);
  out.word(task.is_viewed ? 1 : 0);
  out.word(task.settings.size());
  for (const Setting& setting : task.settings) {
    out.word(setting.parameter);
    encode_value(out, setting.value);
  }
  return out.take();
}

Task decode_task(std::string_view bytes, ParameterTable parameters) {
  Decoder in(bytes);
  Task task;
  task.executable = in.word();
  task.scenario = in.word();
  task.replication = static_cast<int>(in.word());
  task.is_viewed = in.word() != 0;
  for (uint64_t left = in.word(); left > 0; --left) {
    const uint64_t parameter = in.word();
    if (parameter >= parameters.size()) throw MalformedData();
    task.settings.push_back({parameter, decode_value(in, parameters[parameter].type)});
  }
  in.expect_end();
  return task;
}

std::string encode(const Products& products) {
  Encoder out;
  for (const ParameterValue& value : products.parameters) encode_value(out, value);
  out.word(products.results.size());
  for (const auto& [name, value] : products.results) {
    out.text(name);
    out.real(value);
  }
  out.word(products.files_read.size());
  for (const auto& [path, digest] : products.files_read) {
    out.text(path);
    out.word(digest);
  }
  out.word(products.records.size());
  for (const RecordRows& piece : products.records) {
    out.text(piece.table);
    out.text(piece.header);
    out.text(piece.rows);
  }
  out.word(products.histogram_files.size());
  for (const std::string& contents : products.histogram_files) out.text(contents);
  out.text(products.view);
  return out.take();
}

std::string encode_outcome(std::string_view output, std::string_view error_output,
                           std::string_view products) {
  Encoder out;
  out.text(output);
  out.text(error_output);
  out.text(products);
  return out.take();
}

std::string encode_failed_outcome(std::string_view output, std::string_view error_output,
                                  std::string_view reads) {
  Encoder out;
  out.text(reads);
  return encode_outcome(output, error_output, "") + out.take();
}

std::string error_line(const Error& error) { return error.what() + std::string("\n"); }

std::string encode_failure(const char* name, const std::string& message) {
  return encode_failed_outcome("", error_line({name, message}), "");
}

Outcome decode_outcome(std::string_view bytes, ParameterTable parameters) {
  Decoder in(bytes);
  Outcome outcome{in.text(), in.text(), std::nullopt};
  if (const std::string products = in.text(); !products.empty()) {
    outcome.products = decode_products(products, parameters);
  } else {
    for (const std::string& path : split(in.text(), '\0')) {
      outcome.read_before_failing.emplace(path, kUnknownContents);
    }
  }
  in.expect_end();
  return outcome;
}

}  // namespace csim::model
