// Narrates the translation of a SPIR-V binary, and stops to print the IR when the walk places its first phi.

#include <core/explain/sentence.h>
#include <core/ir/printer.h>
#include <core/spirv/listing.h>
#include <core/translation.h>

#include <fstream>
#include <iostream>
#include <iterator>

using namespace phiscope;

class Narrator : public Observer {
public:
    explicit Narrator(const spirv::Module& module) : listing_(module) {}

    Action onStep(const trace::Step& step, const Translation& state) override {
        if (step.isDecision || step.isWalk()) {
            std::cout << state.current.index + 1 << ": " << report::sentence(state, listing_, step).text() << '\n';
        }
        return step.kind == trace::StepKind::WalkPlacePhi ? Action::Stop : Action::Continue;
    }

private:
    spirv::Listing listing_;
};

int main(int argc, char** argv) {
    std::ifstream file(argc == 2 ? argv[1] : "", std::ios::binary);
    if (!file) {
        std::cerr << "usage: first_phi FILE.spv\n";
        return 2;
    }
    try {
        const std::string bytes(std::istreambuf_iterator<char>(file), {});
        const auto module = std::make_shared<spirv::Module>(spirv::readBinary(std::as_bytes(std::span(bytes))));
        Narrator narrator(*module);
        const Translation result = translate(module, {.passes = {"promote"}, .keepHistory = true}, &narrator);
        for (const Diagnostic& diagnostic : result.diagnostics) {
            std::cerr << formatDiagnostic(argv[1], diagnostic) << '\n';
        }
        std::cout << (result.stopped ? "\nStopped at the first phi:\n" : "\nThe walk placed no phi:\n")
                  << ir::toText(result.ir);
        return hasError(result.diagnostics) ? 1 : 0;
    } catch (const std::exception& error) {
        std::cerr << argv[1] << ": error: " << error.what() << '\n';
        return 1;
    }
}
