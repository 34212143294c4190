#pragma once

#include "app/cli/command.h"

#include <functional>

namespace phiscope::cli {

/// What a command has to say about one file of many.
struct FileReport {
    std::string output;
    std::string messages;
    Status status = Status::Done;
    /// The higher, the sooner a reader should see it.
    double rank = 0;
};

/// The shaders anywhere under each folder, sorted by path, and each file as it is. A folder with no shader stays in
/// the list, so that it is reported like any other bad input.
std::vector<std::string> shadersUnder(const std::vector<std::string>& paths);

bool isFolder(const std::string& path);

/// A finding outweighs what could not be told.
Status worseOf(Status first, Status second);

/// Works on many files at once, as `-j` says.
class Jobs {
public:
    enum class Order : std::uint8_t {
        /// Each report as soon as those before it are out.
        AsGiven,
        /// By their ranks, once all are done. Messages still come as they are made.
        Ranked,
    };

    Jobs();

    Option option();

    /// Calls `work` for each index on several threads, prints the reports, and gives the worst status.
    Status run(std::size_t count, const std::function<FileReport(std::size_t)>& work,
               Order order = Order::AsGiven) const;

private:
    std::uint32_t threads_;
};

/// The files and folders of a command that takes many, and its `-j`.
class Batch {
public:
    std::vector<Option> options();

    [[nodiscard]] bool hasFolder() const;
    /// Whether it is more than one file.
    [[nodiscard]] bool isMany() const { return paths_.size() > 1 || hasFolder(); }

    /// Over `shadersUnder` its paths. A folder with no shader gets `unreadable` as its status.
    Status run(const std::function<FileReport(const std::string& path)>& work, Jobs::Order order = Jobs::Order::AsGiven,
               Status unreadable = Status::BadInput) const;

private:
    std::vector<std::string> paths_;
    Jobs jobs_;
};

} // namespace phiscope::cli
