#pragma once

#include "app/cli/command.h"

#include <functional>

namespace phiscope::cli {

/// What a command has to say about one file of many.
struct FileReport {
    std::string output;
    std::string messages;
    Status status = Status::Done;
};

/// The files and folders of a command that takes many, and its `-j`.
class Batch {
public:
    Batch();

    std::vector<Option> options();

    /// Calls `work` for each file on several threads, prints the reports in the files' order, and gives the worst
    /// status. A folder stands for the shaders anywhere under it, sorted by path.
    Status run(const std::function<FileReport(const std::string& path)>& work) const;

private:
    std::vector<std::string> paths_;
    std::uint32_t jobs_;
};

} // namespace phiscope::cli
