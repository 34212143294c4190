// Whatever the builder can make, the emitter writes: the module is valid, and the device and the interpreter run it.

#include "core/emit/emit.h"
#include "core/gpu/verdict/builds.h"
#include "core/ir/builder.h"
#include "core/ir/validate.h"
#include "tests/core/eval/runs.h"
#include "tests/core/gpu/fixtures.h"
#include "tests/core/ir/listings.h"
#include "tests/support/suite.h"

#include <QTest>

namespace phiscope::emitter {

class MadeDeclarationsTest : public QObject {
    Q_OBJECT

    using Op = ir::Op;
    using Storage = spv::StorageClass;
    using Words = eval::test::Words;

    /// A new storage buffer of four words, 8 bytes apart behind one of padding.
    static ir::ValueId addBuffer(ir::Builder& builder, std::uint32_t binding) {
        const ir::TypeId word = builder.types().integer();
        const ir::TypeId block =
            builder.types().declare({.kind = ir::TypeKind::Struct,
                                     .members = {word, builder.arrayOf(word, 4, 8)},
                                     .name = "Log",
                                     .decorations = {.block = true},
                                     .memberInfo = {{"padding", {.offset = 0}}, {"entries", {.offset = 4}}}});
        return builder.addVariable("log", Storage::StorageBuffer, block, {.set = 0, .binding = binding});
    }

    /// A new function that stores, at an index of the buffer, what a constant table holds there times a factor.
    static ir::ValueId addLogger(ir::Builder& builder, ir::ValueId buffer) {
        ir::Types& types = builder.types();
        const ir::TypeId word = types.integer();
        const ir::TypeId array = builder.arrayOf(word, 4);
        const ir::ValueId primes = builder.addGlobal(
            Op::Construct, array, {builder.index(2), builder.index(3), builder.index(5), builder.index(7)});
        const ir::ValueId table = builder.addVariable("primes", Storage::Private, array, {}, primes);
        const ir::ValueId factor = builder.addGlobal(Op::SpecConstant, word, {}, {10, 0});
        builder.decorate(factor, {.specId = 3});
        const ir::ValueId doubled = builder.addGlobal(Op::IAdd, word, {factor, factor});

        const ir::NodeId function = builder.declareFunction({.name = "note", .returnType = types.voidType()});
        const ir::ValueId index = builder.addParameter(function, word);
        builder.beginFunction(function);
        const ir::ValueId prime =
            builder.infer(Op::Load, {builder.add(Op::Access, types.pointer(Storage::Private, word), {table, index})});
        const ir::ValueId entry =
            builder.add(Op::Access, types.pointer(Storage::StorageBuffer, word), {buffer, builder.index(1), index});
        builder.infer(Op::Store, {entry, builder.infer(Op::IMul, {prime, doubled})});
        builder.add(Op::Return, types.voidType());
        return builder.module().functionOf(function).value;
    }

    /// Of the buffer at binding 1.
    static void expectWords(const ir::Module& module, const Words& first, const Words& expected) {
        QVERIFY(ir::validate(module).empty());
        const spirv::Module emitted = test::emittedValid(module);
        const Words blank(expected.size());
        eval::Resources resources{
            .buffers = {{{0, 0}, eval::test::toBytes(first)}, {{0, 1}, eval::test::toBytes(blank)}}};
        eval::runWorkgroup(module, resources);
        QCOMPARE(eval::test::toWords(resources.buffers[{0, 1}]), expected);
        std::map<gpu::Slot, Words> buffers{{{0, 1}, blank}};
        if (!first.empty()) {
            buffers[{0, 0}] = first;
        }
        QCOMPARE(gpu::runWorkgroup(gpu::test::runner(), gpu::Shader(emitted.words()), buffers).at({0, 1}), expected);
    }

private slots:
    void aGlobalAnArrayAndAFunctionJoinAModule_data() {
        QTest::addColumn<spirv::Word>("version");
        QTest::newRow("1.3") << 0x10300U;
        QTest::newRow("1.5, whose entry points list every global") << 0x10500U;
    }
    void aGlobalAnArrayAndAFunctionJoinAModule() {
        QFETCH(spirv::Word, version);
        ir::Module module = eval::test::translateChecked(test::moduleWith("OpStore %in %x\nOpReturn"), "all").ir;
        module.target.version = version;
        const ir::NodeId last = module.blocksIn(ir::Module::root()).back();
        const ir::ValueId x = module.operands(module[module.jumpOf(last)].previous)[1];
        ir::Builder builder(module);
        const ir::ValueId logger = addLogger(builder, addBuffer(builder, 1));
        builder.moveToEnd(last);
        builder.add(Op::Call, module.types.voidType(), {logger, x});
        expectWords(module, {2, 0}, {0, 0, 0, 0, 0, 100, 0, 0, 0});
    }

    void aModuleIsBuiltFromNothing() {
        ir::Module module;
        ir::Builder builder(module);
        const ir::TypeId nothing = module.types.voidType();
        const ir::ValueId logger = addLogger(builder, addBuffer(builder, 1));
        const ir::ValueId id = builder.addVariable("id", Storage::Input, module.types.integer(),
                                                   {.builtIn = spv::BuiltIn::LocalInvocationIndex});
        const ir::NodeId main = builder.declareFunction({.name = "main", .returnType = nothing});
        builder.beginFunction(main);
        builder.add(Op::Call, nothing, {logger, builder.infer(Op::Load, {id})});
        builder.add(Op::Return, nothing);
        module.entryPoints.push_back({.model = spv::ExecutionModel::GLCompute,
                                      .name = "main",
                                      .function = main,
                                      .modes = {{.mode = spv::ExecutionMode::LocalSize, .literals = {4, 1, 1}}}});
        expectWords(module, {}, {0, 40, 0, 60, 0, 100, 0, 140, 0});
    }

    void whatNeedsACapabilityGetsIt() {
        ir::Module module = eval::test::translateChecked(test::moduleWith("OpReturn"), "all").ir;
        ir::Builder builder(module);
        ir::Types& types = module.types;
        builder.moveToEnd(module.blocksIn(ir::Module::root()).back());
        builder.infer(Op::SubgroupFAdd, {builder.zero(types.floating(64))},
                      {static_cast<spirv::Word>(spv::GroupOperation::InclusiveScan)});
        builder.infer(Op::SubgroupShuffleXor, {builder.zero(types.integer(16)), builder.index(1)});

        const ir::TypeId image =
            types.declare({.kind = ir::TypeKind::Image, .element = types.floating(), .image = {.dim = spv::Dim::Cube}});
        const ir::TypeId sampled = types.declare({.kind = ir::TypeKind::SampledImage, .element = image});
        builder.infer(Op::Load,
                      {builder.addVariable("sky", Storage::UniformConstant, sampled, {.set = 1, .binding = 0})});

        // A list, whose nodes point at their own type.
        builder.require(spv::Capability::PhysicalStorageBufferAddresses, "SPV_KHR_physical_storage_buffer");
        module.target.addressing = spv::AddressingModel::PhysicalStorageBuffer64;
        const ir::TypeId link =
            types.declare({.kind = ir::TypeKind::Pointer, .storage = Storage::PhysicalStorageBuffer});
        types.setPointee(link, types.declare({.kind = ir::TypeKind::Struct,
                                              .members = {link},
                                              .decorations = {.block = true},
                                              .memberInfo = {{"next", {.offset = 0}}}}));
        builder.infer(Op::Load, {builder.add(Op::UnsignedToPointer, link, {builder.zero(types.integer(64))})});

        const QString listing = test::listingOf(test::emittedValid(module));
        for (const char* line : {"OpCapability Float64", "OpCapability Int16", "OpCapability GroupNonUniformShuffle",
                                 "OpCapability GroupNonUniformArithmetic", "OpTypeForwardPointer", "Aligned 8"}) {
            QVERIFY2(listing.contains(line), line);
        }
    }

    void whatSpirvCannotSayIsRefused() {
        ir::Module module = eval::test::translateChecked(test::moduleWith("OpReturn"), "all").ir;
        ir::Builder builder(module);
        builder.moveToEnd(module.blocksIn(ir::Module::root()).back());
        const ir::ValueId sine =
            builder.addGlobal(Op::Sin, module.types.floating(), {builder.zero(module.types.floating())});
        builder.infer(Op::FNegate, {sine});
        QVERIFY_THROWS_EXCEPTION(Error, emitter::toSpirv(module));
    }
};

PHISCOPE_TEST_SUITE(MadeDeclarationsTest)

} // namespace phiscope::emitter

#include "made_test.moc"
