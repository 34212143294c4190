#include "core/ir/layout.h"
#include "core/ir/printer.h"
#include "core/translate/interface.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"

#include <QTest>

namespace phiscope::ir {

class InterfaceTest : public QObject {
    Q_OBJECT

    static Module read(const std::string& source, const std::string& stage = "comp") {
        return translator::readInterface(test::compiled(source, stage));
    }

    static ValueId named(const Module& module, std::string_view name) {
        for (const ValueId global : module.globals()) {
            if (valueName(module, global) == name) {
                return global;
            }
        }
        throw Error("there is no " + std::string(name));
    }

private slots:
    void knowsWhereThePipelineFindsEachGlobal() {
        const Module module = read(R"(
            layout(early_fragment_tests) in;
            layout(set = 2, binding = 5, rg16f) readonly uniform image2DArray picture;
            layout(location = 3, component = 1) flat in int id;
            layout(location = 0) out vec4 c;
            layout(constant_id = 7) const float gain = 2.0;
            void main() { c = imageLoad(picture, ivec3(id)) * gain + gl_FragCoord; })",
                                   "frag");
        QVERIFY(module.decorations(named(module, "&picture")) ==
                (Decorations{.set = 2, .binding = 5, .nonWritable = true}));
        QVERIFY(module.decorations(named(module, "&id")) == (Decorations{.location = 3, .component = 1, .flat = true}));
        QVERIFY(module.decorations(named(module, "&gl_FragCoord")).builtIn == spv::BuiltIn::FragCoord);
        QVERIFY(module.decorations(named(module, "gain")).specId == 7U);
        const ImageInfo image = module.types[module.typeOf(named(module, "&picture")).element].image;
        QVERIFY(image.isArrayed && image.isStorage && image.format == spv::ImageFormat::Rg16f);
        const EntryPoint& entry = module.entryPoints.at(0);
        QVERIFY(entry.findMode(spv::ExecutionMode::EarlyFragmentTests) != nullptr);
        QVERIFY(entry.findMode(spv::ExecutionMode::DepthReplacing) == nullptr);
        QCOMPARE(std::ranges::count(entry.variables, named(module, "&id")), 1);
        QVERIFY(module.target.declares(spv::Capability::StorageImageExtendedFormats));
    }

    void knowsTheSizeOfAWorkgroup() {
        const Module module = read("layout(local_size_x = 8, local_size_y = 2, local_size_y_id = 1) in;\n"
                                   "shared uint s; void main() { s = gl_WorkGroupSize.y; }");
        const auto [x, y, z] = module.workgroupSize(module.entryPoints.at(0));
        QVERIFY(x.size == 8 && !x.specialized);
        QVERIFY(y.size == 2 && module.decorations(y.specialized).specId == 1U);
        QVERIFY(z.size == 1 && !z.specialized);
    }

    void findsEachNumberOfABlock() {
        const Module module = read(R"(
            layout(constant_id = 0) const int count = 3;
            layout(binding = 0, std140) uniform Block {
                float first; mat3x2 byColumns; layout(row_major) mat3x2 byRows[2]; float last[count];
            } block;
            shared float s; void main() { s = block.first; })");
        const MemoryLayout layout(module);
        const TypeId type = module.typeOf(named(module, "&block")).element;
        const auto offsetOf = [&](std::initializer_list<std::uint64_t> path) {
            MemoryLayout::Object object{type};
            for (const std::uint64_t index : path) {
                object = layout.part(object, index);
            }
            return object.offset;
        };
        QCOMPARE(module.types[type].memberInfo.at(2).name, "byRows");
        QCOMPARE(offsetOf({1, 2, 1}), 16U + 2 * 16 + 4);
        QCOMPARE(offsetOf({2, 1, 2, 1}), 64U + 32 + 2 * 4 + 16);
        QCOMPARE(offsetOf({3, 2}), 128U + 2 * 16);
        QCOMPARE(layout.bytes(type), 128U + 3 * 16);
        QCOMPARE(MemoryLayout(module, [](ValueId) { return 5; }).bytes(type), 128U + 5 * 16);
    }
};

PHISCOPE_TEST_SUITE(InterfaceTest)

} // namespace phiscope::ir

#include "interface_test.moc"
