// Each test breaks a valid function in one way, as a pass might.

#include "core/ir/builder.h"
#include "core/ir/validate.h"
#include "tests/support/suite.h"

#include <QTest>

namespace phiscope::ir {

class IrValidatorTest : public QObject {
    Q_OBJECT

    /// A function with its cursor in the first block.
    struct Workshop {
        explicit Workshop(PhiCapabilities capabilities = {}) {
            module.types = Types(capabilities);
            nothing = module.types.voidType();
            word = module.types.integer();
            function = builder.declareFunction({.name = "f", .returnType = nothing});
            condition = builder.addParameter(function, module.types.boolean());
            x = builder.addParameter(function, word);
            builder.beginFunction(function);
            builder.block();
        }

        ValueId sum() { return builder.infer(Op::IAdd, {x, x}); }
        ValueId local(TypeId type) {
            return builder.add(Op::Variable, module.types.pointer(spv::StorageClass::Function, type));
        }
        ValueId texture() {
            const TypeId image = module.types.declare({.kind = TypeKind::Image, .element = module.types.floating()});
            return builder.infer(Op::Load, {builder.addVariable("t", spv::StorageClass::UniformConstant, image)});
        }
        /// A phi behind an if.
        ValueId choose(ValueId ifTrue, ValueId ifFalse) {
            builder.beginIf(condition);
            const NodeId thenBlock = builder.block();
            builder.beginSecondArm();
            const NodeId elseBlock = builder.block();
            builder.endConstruct();
            const ValueId phi = builder.addPhi(builder.block(), builder.typeOf(ifTrue));
            builder.setPredecessors(phi, std::array{thenBlock, elseBlock});
            builder.setOperand(phi, 0, ifTrue);
            builder.setOperand(phi, 1, ifFalse);
            return phi;
        }
        /// Declares a function that takes one value and has no body.
        ValueId callee(TypeId parameter) {
            const NodeId node = builder.declareFunction({.name = "g", .returnType = nothing});
            builder.addParameter(node, parameter);
            const NodeId here = builder.block();
            builder.beginFunction(node);
            builder.moveToEnd(here);
            return module.functionOf(node).value;
        }

        QString faultsSoFar() const {
            QStringList all;
            for (const std::string& fault : validate(module)) {
                all << QString::fromStdString(fault);
            }
            return all.join('\n');
        }
        QString faults() {
            builder.add(Op::Return, nothing);
            return faultsSoFar();
        }

        Module module;
        Builder builder{module};
        TypeId nothing;
        TypeId word;
        NodeId function;
        ValueId condition;
        ValueId x;
    };

    static void expectOne(const QString& faults, const char* words) {
        QVERIFY2(faults.contains(words) && !faults.contains('\n'), qPrintable("the faults are: " + faults));
    }

private slots:
    void takesWhatIsRight() {
        Workshop shop;
        shop.local(shop.word);
        shop.builder.add(Op::ImageQueryLevels, shop.word, {shop.texture()});
        shop.builder.add(Op::Call, shop.nothing, {shop.callee(shop.word), shop.choose(shop.sum(), shop.x)});
        QCOMPARE(shop.faults(), QString());
    }

    void aFunctionWithNoEnd() { expectOne(Workshop().faultsSoFar(), "runs off the end"); }

    void aUseOutOfReach() {
        Workshop shop;
        shop.builder.beginIf(shop.condition);
        const ValueId inArm = shop.sum();
        shop.builder.endConstruct();
        shop.builder.infer(Op::Not, {inArm});
        expectOne(shop.faults(), "does not dominate it");
    }

    void aUseOfWhatIsRemoved() {
        Workshop shop;
        const ValueId gone = shop.sum();
        shop.builder.infer(Op::Not, {gone});
        shop.builder.remove(gone);
        expectOne(shop.faults(), "does not dominate it");
    }

    void anOperandOfAnotherType() {
        Workshop shop;
        shop.builder.setOperand(shop.sum(), 1, shop.condition);
        expectOne(shop.faults(), "is ill-typed");
    }

    void aPhiThatLacksASource() {
        Workshop shop;
        const ValueId phi = shop.choose(shop.x, shop.x);
        shop.builder.setPredecessors(phi, std::array{shop.module.phiPredecessor(phi, 0)});
        shop.builder.setOperand(phi, 0, shop.x);
        expectOne(shop.faults(), "one source for each of 2 predecessors");
    }

    void aBreakInNoLoop() {
        Workshop shop;
        shop.builder.add(Op::Break, shop.nothing);
        QVERIFY(shop.faultsSoFar().contains("is in no loop"));
    }

    void aJumpOutOfAContinueList() {
        Workshop shop;
        shop.builder.beginLoop();
        shop.builder.beginSecondArm();
        shop.builder.add(Op::Return, shop.nothing);
        shop.builder.endConstruct();
        shop.builder.block();
        expectOne(shop.faultsSoFar(), "leaves a continue list");
    }

    void anImageUsedInAnotherBlock() {
        Workshop shop;
        const ValueId image = shop.texture();
        shop.builder.startBlock();
        shop.builder.add(Op::ImageQueryLevels, shop.word, {image});
        expectOne(shop.faults(), "outside its block");
    }

    void aChoiceOfImages() {
        Workshop phi;
        const ValueId image = phi.texture();
        phi.choose(image, image);
        expectOne(phi.faults(), "chooses between images");
        Workshop select;
        const ValueId other = select.texture();
        select.builder.infer(Op::Select, {select.condition, other, other});
        expectOne(select.faults(), "chooses between images");
    }

    void aPhiOfLogicalPointers() {
        Workshop shop;
        const ValueId first = shop.local(shop.word);
        shop.choose(first, shop.local(shop.word));
        expectOne(shop.faults(), "chooses between logical pointers");
    }

    void aPhiOfPointersIntoAMatrix() {
        Workshop shop({.workgroupPointers = true});
        Types& types = shop.module.types;
        const TypeId column = types.vector(types.floating(), 2);
        const ValueId matrix = shop.builder.addVariable("m", spv::StorageClass::Workgroup, types.matrix(column, 2));
        const ValueId pointer =
            shop.builder.add(Op::Access, types.pointer(spv::StorageClass::Workgroup, column), {matrix, shop.x});
        shop.choose(pointer, pointer);
        expectOne(shop.faults(), "a pointer into a matrix");
    }

    void aPhiOfWhatMayOnlyBeStored() {
        Workshop shop({.int16 = false});
        const ValueId narrow = shop.builder.add(Op::UConvert, shop.module.types.integer(16), {shop.x});
        shop.choose(narrow, narrow);
        expectOne(shop.faults(), "narrow number");
    }

    void aVariableInALaterBlock() {
        Workshop shop;
        shop.builder.startBlock();
        shop.local(shop.word);
        expectOne(shop.faults(), "not in the first block");
    }

    void anAccessChainThatLeadsElsewhere() {
        const auto faultsOf = [](bool isConstant) {
            Workshop shop;
            Types& types = shop.module.types;
            const ValueId pair = shop.local(types.pair(shop.word));
            shop.builder.add(Op::Access, types.pointer(spv::StorageClass::Function, types.boolean()),
                             {pair, isConstant ? shop.builder.index(1) : shop.x});
            return shop.faults();
        };
        expectOne(faultsOf(true), "does not give a pointer to what its indices lead to");
        expectOne(faultsOf(false), "indexes a struct by what is no constant");
    }

    void aCallThatDoesNotFit() {
        Workshop shop;
        shop.builder.add(Op::Call, shop.nothing, {shop.callee(shop.word), shop.condition});
        expectOne(shop.faults(), "does not fit the parameters");
    }

    void aCallOfAnEntryPoint() {
        Workshop shop;
        const ValueId call = shop.builder.add(Op::Call, shop.nothing, {shop.callee(shop.word), shop.x});
        shop.module.entryPoints.push_back({.function = shop.module.calleeOf(call).node});
        expectOne(shop.faults(), "calls an entry point");
    }

    void aCallWithPartOfAVariable() {
        Workshop shop;
        const TypeId pointer = shop.module.types.pointer(spv::StorageClass::Function, shop.word);
        const ValueId part =
            shop.builder.add(Op::Access, pointer, {shop.local(shop.builder.arrayOf(shop.word, 2)), shop.x});
        shop.builder.add(Op::Call, shop.nothing, {shop.callee(pointer), part});
        expectOne(shop.faults(), "only part of a variable");
    }

    void aReturnOfAnotherType() {
        Workshop shop;
        shop.builder.add(Op::Return, shop.nothing, {shop.x});
        expectOne(shop.faultsSoFar(), "result type");
    }

    void aScopeThatIsComputed() {
        Workshop shop;
        shop.builder.add(Op::MemoryBarrier, shop.nothing, {shop.sum(), shop.builder.index(0)});
        expectOne(shop.faults(), "scope or memory semantics that is no constant");
    }

    void aClusterSizeThatIsComputed() {
        Workshop shop;
        shop.builder.infer(Op::SubgroupRotate, {shop.x, shop.x, shop.sum()});
        expectOne(shop.faults(), "cluster size");
    }

    void theBuilderRefusesAnIllTypedSubgroupOp() {
        Workshop shop;
        constexpr auto reduce = static_cast<spirv::Word>(spv::GroupOperation::Reduce);
        constexpr auto clustered = static_cast<spirv::Word>(spv::GroupOperation::ClusteredReduce);
        QVERIFY(shop.builder.infer(Op::SubgroupIAdd, {shop.x}, {reduce}));
        QVERIFY_THROWS_EXCEPTION(TypeError, shop.builder.infer(Op::SubgroupIAdd, {shop.x}));
        QVERIFY_THROWS_EXCEPTION(TypeError, shop.builder.infer(Op::SubgroupFAdd, {shop.x}, {reduce}));
        QVERIFY_THROWS_EXCEPTION(TypeError, shop.builder.infer(Op::SubgroupIAdd, {shop.x}, {clustered}));
        QVERIFY_THROWS_EXCEPTION(TypeError, shop.builder.infer(Op::SubgroupAll, {shop.x}));
        QVERIFY_THROWS_EXCEPTION(TypeError, shop.builder.add(Op::SubgroupBallot, shop.word, {shop.condition}));
    }
};

PHISCOPE_TEST_SUITE(IrValidatorTest)

} // namespace phiscope::ir

#include "validate_test.moc"
