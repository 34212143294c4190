#pragma once

#include "views/compare/run_listing.h"
#include "views/lines/line_model.h"

#include <QPointer>
#include <QWidget>

namespace phiscope::views {

/// The code of one recorded run, with the values that it has at one of its stops.
class RunModel : public LineModel {
    Q_OBJECT

public:
    using LineModel::LineModel;

    /// Null empties it. `suspect` may be none.
    void show(std::shared_ptr<const RunListing> listing, spirv::InstructionId suspect);
    /// A line that is too long for it loses its last operands, and not its value.
    void fitValuesInto(const QWidget* viewport) { viewport_ = viewport; }
    /// These need a listing.
    void standAt(std::size_t stop) { stop_ = stop; }
    [[nodiscard]] int lineOfStop() const;
    [[nodiscard]] const RunListing& listing() const { return *listing_; }
    [[nodiscard]] std::size_t stop() const { return stop_; }
    [[nodiscard]] RunListing::Stop now() const { return listing_->stops()[stop_]; }

    Line lineAt(int index) const override;
    QString placeholder() const override { return {}; }
    int lineOfStep() const override { return none; }
    int lineOfFunction() const override { return none; }
    void select(int index) override;
    void activate(int index) override { select(index); }

signals:
    void chosen(phiscope::spirv::InstructionId instruction);

protected:
    int rebuild() override { return listing_ ? static_cast<int>(listing_->rows().size()) : 0; }
    text::Ref refAt(int /*index*/) const override { return {}; }

private:
    [[nodiscard]] std::ptrdiff_t charactersBeside(const std::string& value) const;

    QPointer<const QWidget> viewport_;
    std::shared_ptr<const RunListing> listing_;
    spirv::InstructionId suspect_;
    std::size_t stop_ = 0;
};

} // namespace phiscope::views
