// Sweeps each formula against the C library and Vulkan's bounds. PHISCOPE_SWEEP=N takes N samples instead of a quick
// few, and prints the table of docs/formulas.md.

#include "tests/core/translate/formulas/cases.h"
#include "tests/support/suite.h"

#include <QTest>
#include <algorithm>
#include <cmath>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <numbers>

namespace phiscope::test {
namespace {

using vulkan::Number;
using vulkan::Real;

/// Each with its neighbours, and with both signs.
std::vector<double> around(std::initializer_list<Real> centres, unsigned width) {
    std::vector<double> values;
    for (const Real centre : centres) {
        const std::uint64_t bits = eval::encodeFloat(static_cast<double>(centre), width);
        for (const std::uint64_t near : {bits == 0 ? 0 : bits - 1, bits, bits + 1}) {
            values.insert(values.end(), {eval::decodeFloat(near, width), -eval::decodeFloat(near, width)});
        }
    }
    return values;
}

/// Where floats, and the divisors that Vulkan vouches for, end.
std::vector<double> extremes(unsigned width) {
    const Real least = vulkan::smallestNormal(width);
    return around({0, least, 1, 1 / least, vulkan::largest(width), HUGE_VAL}, width);
}

/// Those, and where formulas change their branch.
std::vector<double> edgeValues(unsigned width) {
    using namespace std::numbers;
    const Real most = vulkan::largest(width);
    std::vector<double> values =
        around({0x1p-64, ln2 / 4, ln2 / 2, 0.5, sqrt2 / 2, sqrt2, pi / 2, 2, pi, 0x1p24, 0x1p30, std::log(most),
                -std::log(vulkan::smallestNormal(width)), std::sqrt(most)},
               width);
    std::ranges::copy(extremes(width), std::back_inserter(values));
    return values;
}

class Sampler {
public:
    Sampler(const FormulaCase& subject, unsigned width)
        : subject_(subject), width_(width), edges_(takesPairs() ? extremes(width) : edgeValues(width)) {}

    /// The first samples are edge values, or for two scalars all pairs of extremes.
    std::size_t edgeSamples() const {
        return subject_.domain == Domain::Regular ? 0 : edges_.size() * (takesPairs() ? edges_.size() : 1);
    }

    std::vector<Lanes> sample(std::size_t index) {
        std::vector<Lanes> operands;
        for (const Form& form : subject_.operands) {
            if (!form.isPointer) {
                operands.emplace_back();
                for (std::size_t at = 0; at < std::size_t{form.lanes} * form.columns; ++at) {
                    const double value = index < edgeSamples() ? edge(index, operands.size() - 1, at)
                                                               : ordinary(index, at % (form.lanes + 1) == 0);
                    operands.back().push_back(Number::exactly(eval::roundFloat(value, width_), width_));
                }
            }
        }
        return operands;
    }

private:
    bool takesPairs() const {
        const std::vector<Form>& forms = subject_.operands;
        return subject_.domain == Domain::All && forms.size() == 2 && forms[1].lanes == 1 && !forms[1].isPointer;
    }

    double edge(std::size_t index, std::size_t operand, std::size_t lane) {
        const bool isPaired = operand == 1 && takesPairs();
        return edges_[(isPaired ? index / edges_.size() : operand + lane == 0 ? index : random_()) % edges_.size()];
    }

    // Not a standard distribution, whose numbers differ between libraries.
    double unit() { return std::ldexp(static_cast<double>(random_() >> 11), -52) - 1; }

    double ordinary(std::size_t index, bool isOnDiagonal) {
        if (subject_.domain != Domain::All) {
            return unit() + (subject_.domain == Domain::Regular && isOnDiagonal ? 4 : 0);
        }
        const double part = unit();
        switch (index % 4) {
        case 0: return part * 4;
        case 1: return part * 100;
        case 2: return std::copysign(1.0, part) - std::ldexp(part, -static_cast<int>(random_() % 16));
        default: return eval::decodeFloat(random_() & eval::lowBits(width_), width_);
        }
    }

    const FormulaCase& subject_;
    unsigned width_;
    std::vector<double> edges_;
    std::mt19937_64 random_{450};
};

/// The largest of something, and the operands that gave it.
struct Worst {
    Real amount = 0;
    std::vector<Real> operands;

    void note(Real candidate, std::span<const Lanes> inputs) {
        if (std::isnan(candidate) || candidate > amount) {
            amount = std::isnan(candidate) ? HUGE_VAL : candidate;
            operands.clear();
            for (const Lanes& lanes : inputs) {
                std::ranges::transform(lanes, std::back_inserter(operands), &Number::exact);
            }
        }
    }
    std::string text() const { return fmt::format("{:.4g} at {:.9g}", amount, fmt::join(operands, ", ")); }
};

struct Findings {
    /// In ULP, where every op rounds to nearest.
    Worst error;
    /// The error as a share of Vulkan's bound, there and on the worst hardware that Vulkan permits.
    Worst share;
    std::size_t compared = 0;
};

/// A number too large for its width has the right value if that is infinite.
Real errorOf(double result, Number expected) {
    const bool overflows =
        std::isinf(result) && expected.exact / std::copysign(vulkan::largest(expected.width), result) > 1;
    return result == expected.exact || overflows ? 0 : std::abs(result - expected.exact);
}

void noteShares(Findings& findings, std::span<const Lanes> inputs, const Lanes& expected,
                std::span<const double> results) {
    for (std::size_t lane = 0; lane < expected.size(); ++lane) {
        if (const Real error = errorOf(results[lane], expected[lane]); expected[lane].isBounded() && error != 0) {
            findings.share.note(error / expected[lane].tolerance(), inputs);
        }
    }
}

void noteErrors(Findings& findings, const FormulaCase& subject, std::span<const Lanes> inputs, const Lanes& expected,
                std::span<const double> results) {
    Real scale = 1;
    for (const Number& lane : expected) {
        scale = std::fmax(scale, std::abs(lane.exact));
    }
    for (std::size_t lane = 0; lane < expected.size(); ++lane) {
        const Number wanted = expected[lane];
        // Vulkan lets a result overflow on the way, as exp does inside Sinh and Cosh in their top binade.
        const bool mayOverflow = !wanted.isBounded() && std::isinf(results[lane]) &&
                                 2 * wanted.exact / std::copysign(vulkan::largest(wanted.width), results[lane]) > 0.999;
        const bool isOpen = std::isnan(wanted.exact) || (subject.domain == Domain::Unit && !wanted.isBounded());
        if (!isOpen && !mayOverflow) {
            const Real unit = vulkan::ulp(subject.domain == Domain::All ? wanted.exact : scale, wanted.width);
            findings.error.note(errorOf(results[lane], wanted) / unit, inputs);
            ++findings.compared;
        }
    }
}

bool hasSubnormal(const Lanes& lanes) {
    return std::ranges::any_of(
        lanes, [](Number x) { return x.exact != 0 && std::abs(x.exact) < vulkan::smallestNormal(x.width); });
}

void sweep(Findings& findings, const FormulaCase& subject, unsigned width, std::size_t samples) {
    Trial trial(subject, width);
    trial.build();
    Sampler sampler(subject, width);
    vulkan::WorstHardware worstHardware;
    for (std::size_t index = 0; index < sampler.edgeSamples() + samples; ++index) {
        const std::vector<Lanes> inputs = sampler.sample(index);
        const Lanes expected = subject.expected(inputs);
        const std::vector<double> results = trial.compute(inputs);
        QCOMPARE(results.size(), expected.size());
        noteShares(findings, inputs, expected, results);
        if (subject.domain == Domain::All || index >= sampler.edgeSamples()) {
            noteErrors(findings, subject, inputs, expected, results);
        }
        // Such hardware may also take a subnormal operand for zero, which is another question.
        if (std::ranges::none_of(inputs, hasSubnormal)) {
            noteShares(findings, inputs, expected, trial.compute(inputs, std::ref(worstHardware)));
        }
    }
}

} // namespace

class FormulaSweepTest : public QObject {
    Q_OBJECT

    const int requestedSamples_ = qEnvironmentVariableIntValue("PHISCOPE_SWEEP");
    std::string table_;

private slots:
    void staysInsideVulkansBound_data() {
        QTest::addColumn<QByteArray>("name");
        for (const translator::Formula* formula : allFormulas()) {
            const std::string name(formula->name);
            QTest::newRow(name.c_str()) << QByteArray::fromStdString(name);
        }
    }

    void staysInsideVulkansBound() {
        QFETCH(QByteArray, name);
        const int samples = std::max(requestedSamples_, 400);
        std::map<unsigned, Findings> byWidth;
        for (const FormulaCase& subject : formulaCases()) {
            for (unsigned width = 16; subject.name == name.toStdString() && width <= subject.widest; width *= 2) {
                sweep(byWidth[width], subject, width, subject.domain == Domain::All ? samples : samples / 10);
            }
        }
        QVERIFY2(!byWidth.empty(), "the formula has no case");
        std::array<std::string, 3> errors;
        Real share = 0;
        for (const auto& [width, findings] : byWidth) {
            QVERIFY(findings.compared > 0);
            QVERIFY2(findings.share.amount <= 1, fmt::format("{} bits: {}", width, findings.share.text()).c_str());
            // Our own promise, which also holds where Vulkan has none.
            QVERIFY2(findings.error.amount <= 8, fmt::format("{} bits: {}", width, findings.error.text()).c_str());
            errors[width / 32] = fmt::format("{:.1f}", findings.error.amount);
            share = std::max(share, findings.share.amount);
        }
        table_ += fmt::format("| {} | {} | {:.0f}% |\n", name.toStdString(), fmt::join(errors, " | "), 100 * share);
    }

    void cleanupTestCase() {
        if (requestedSamples_ > 0) {
            fmt::print("| formula | 16 bits | 32 bits | 64 bits | share of the bound |\n{}", table_);
        }
    }
};

PHISCOPE_TEST_SUITE(FormulaSweepTest)

} // namespace phiscope::test

#include "sweep_test.moc"
