#include "core/source/job.h"

#include <cstring>
#include <type_traits>

namespace phiscope::source {
namespace {

template <typename Value>
concept WireNumber = std::is_integral_v<Value> || std::is_enum_v<Value>;

class WireWriter {
public:
    std::string bytes;

    void put(WireNumber auto number) { bytes.append(reinterpret_cast<const char*>(&number), sizeof number); }
    void put(const std::string& text) {
        put(text.size());
        bytes += text;
    }
    void put(const Diagnostic& diagnostic) { putAll(diagnostic.severity, diagnostic.line, diagnostic.message); }
    template <typename First, typename Second>
    void put(const std::pair<First, Second>& pair) {
        putAll(pair.first, pair.second);
    }
    void put(const std::ranges::sized_range auto& list) {
        put(list.size());
        for (const auto& element : list) {
            put(element);
        }
    }
    void putAll(const auto&... values) { (put(values), ...); }
};

class WireReader {
public:
    explicit WireReader(std::string_view bytes) : bytes_(bytes) {}

    void get(WireNumber auto& number) { std::memcpy(&number, take(sizeof number).data(), sizeof number); }
    void get(std::string& text) { text = take(count()); }
    void get(Diagnostic& diagnostic) { getAll(diagnostic.severity, diagnostic.line, diagnostic.message); }
    void get(std::pair<std::string, std::string>& pair) { getAll(pair.first, pair.second); }
    template <typename Element>
    void get(std::vector<Element>& list) {
        for (std::size_t left = count(); left > 0; --left) {
            get(list.emplace_back());
        }
    }
    template <typename Key>
    void get(std::map<Key, std::string>& map) {
        for (std::size_t left = count(); left > 0; --left) {
            Key key;
            get(key);
            get(map[key]);
        }
    }
    void getAll(auto&... values) { (get(values), ...); }

private:
    std::size_t count() {
        std::size_t number = 0;
        std::memcpy(&number, take(sizeof number).data(), sizeof number);
        return number;
    }

    std::string_view take(std::size_t size) {
        if (size > bytes_.size()) {
            throw Error("the message between phiscope and phiscope-glslang is cut short");
        }
        const std::string_view taken = bytes_.substr(0, size);
        bytes_.remove_prefix(size);
        return taken;
    }

    std::string_view bytes_;
};

} // namespace

std::string encode(const Job& job) {
    WireWriter writer;
    writer.putAll(job.language, job.fileName, job.text, job.options.stage, job.options.defines, job.options.entryPoint,
                  job.includes.names, job.includes.texts, job.prelude);
    return std::move(writer.bytes);
}

Job decodeJob(std::string_view bytes) {
    Job job;
    WireReader(bytes).getAll(job.language, job.fileName, job.text, job.options.stage, job.options.defines,
                             job.options.entryPoint, job.includes.names, job.includes.texts, job.prelude);
    return job;
}

std::string encode(const Compiled& compiled) {
    WireWriter writer;
    writer.putAll(compiled.words, compiled.diagnostics);
    return std::move(writer.bytes);
}

Compiled decodeCompiled(std::string_view bytes) {
    Compiled compiled;
    WireReader(bytes).getAll(compiled.words, compiled.diagnostics);
    return compiled;
}

} // namespace phiscope::source
