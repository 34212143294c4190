#pragma once

#include "core/llvm/machine/cost.h"
#include "views/common/machine_builds.h"
#include "views/lines/line_model.h"

#include <functional>

namespace phiscope::views {

/// A short list of headings and rows about the build, in which a click on a row does something.
class ReportModel : public LineModel {
    Q_OBJECT

public:
    Line lineAt(int index) const override { return rows_[index].line; }
    QString placeholder() const override { return builds_.whyNone(); }
    int gutterWidth() const override { return gutterWidth_; }
    bool selectsAnyLine() const override { return true; }
    int lineOfFunction() const override { return none; }
    int lineOfStep() const override { return none; }
    /// The list stays where the reader left it.
    int find(const text::Ref& /*ref*/) const override { return none; }
    void select(int index) override;
    void activate(int index) override { select(index); }

protected:
    explicit ReportModel(MachineBuilds& builds);

    MachineBuilds& builds() const { return builds_; }
    virtual void addRows(const MachineBuild& built) = 0;
    int rebuild() final;

    void add(Line line, std::function<void()> choose = {});
    void addHeading(const QString& text);
    void addRemark(std::string_view text);
    /// Selects all that comes from one line of the source.
    void selectLine(std::uint32_t line);

private:
    struct Row {
        Line line;
        std::function<void()> choose;
    };

    MachineBuilds& builds_;
    std::vector<Row> rows_;
    int gutterWidth_ = 0;
};

/// Registers, occupancy, spills and the like, and what has no lowering.
class FiguresModel : public ReportModel {
    Q_OBJECT

public:
    explicit FiguresModel(MachineBuilds& builds);

private:
    void addRows(const MachineBuild& built) override;
};

/// What the registers hold at one instruction.
class RegistersModel : public ReportModel {
    Q_OBJECT

public:
    explicit RegistersModel(MachineBuilds& builds);

private:
    void addRows(const MachineBuild& built) override;
};

/// What each loop and each line costs.
class CostsModel : public ReportModel {
    Q_OBJECT

public:
    explicit CostsModel(MachineBuilds& builds);

private:
    /// A row for the source, and one for its instructions.
    void addCost(const llvm::SourceLine& source, const llvm::Cost& cost, const std::string& detail, int depth,
                 const std::function<void()>& choose);
    void addRows(const MachineBuild& built) override;
};

/// `12  color += x;`
text::StyledText styledSource(const llvm::SourceLine& source);

} // namespace phiscope::views
