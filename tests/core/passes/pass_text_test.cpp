// Assembly in and the exact IR out, for the passes that `full` adds.

#include "core/ir/printer.h"
#include "tests/core/eval/runs.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"

#include <QTest>
#include <fmt/format.h>

namespace phiscope::passes {
namespace {

/// `%i` counts, and the body makes `%more` of `%sum`.
struct CountedLoop {
    std::string_view body;
    std::string_view first = "%u0";
    std::string_view bound = "%u2";
    std::string_view control = "None";
};

std::string countedLoop(const CountedLoop& loop) {
    return fmt::format(R"(
OpBranch %head
%head = OpLabel
%i = OpPhi %uint {} %entry %next %latch
%sum = OpPhi %uint %x %entry %more %latch
%go = OpULessThan %bool %i {}
OpLoopMerge %end %latch {}
OpBranchConditional %go %body %end
%body = OpLabel
{}
OpBranch %latch
%latch = OpLabel
%next = OpIAdd %uint %i %u1
OpBranch %head
%end = OpLabel
OpStore %out %sum
OpReturn)",
                       loop.first, loop.bound, loop.control, loop.body);
}

/// The arms make `%a` and `%b`.
std::string diamond(std::string_view left, std::string_view right, std::string_view control = "None") {
    return fmt::format(R"(
OpSelectionMerge %join {}
OpBranchConditional %p %left %right
%left = OpLabel
{}
OpBranch %join
%right = OpLabel
{}
OpBranch %join
%join = OpLabel
%r = OpPhi %uint %a %left %b %right
OpStore %out %r
OpReturn)",
                       control, left, right);
}

/// What follows the instructions that every `moduleWith` starts with.
QString textAfter(std::string_view pass, const std::string& assembly) {
    const ir::Module module = eval::test::translateChecked(test::moduleWith(assembly), pass).ir;
    return QString::fromStdString(ir::toText(module)).section("q: bool = ine data.m0[1], 0", 1).trimmed();
}

QString lines(const char* text) {
    return QString(text).trimmed();
}

} // namespace

class SccpTextTest : public QObject {
    Q_OBJECT
private slots:
    void constantGoesRoundALoop() {
        const std::string input = R"(
OpBranch %head
%head = OpLabel
%c = OpPhi %uint %u1 %entry %d %latch
%same = OpIEqual %bool %c %u1
OpLoopMerge %end %latch None
OpBranch %body
%body = OpLabel
OpSelectionMerge %join None
OpBranchConditional %same %join %change
%change = OpLabel
%other = OpIAdd %uint %c %x
OpBranch %join
%join = OpLabel
%d = OpPhi %uint %c %body %other %change
OpBranch %latch
%latch = OpLabel
%again = OpULessThan %bool %x %u0
OpBranchConditional %again %head %end
%end = OpLabel
OpStore %out %d
OpReturn)";
        QCOMPARE(textAfter("sccp", input), lines(R"(
  loop {
    b1:  ; loop header
    b2:
    b3:
    b5:
  } continue {
    b6:  ; continue
      again: bool = ult data.m0[0], 0
  } while again
  b7:  ; loop exit
    store &data.m0[0], 1
    return
})"));
    }

    void aCounterVaries() {
        const std::string input = countedLoop({.body = R"(
%zero = OpIMul %uint %y %u0
%more = OpIAdd %uint %sum %zero)"});
        QCOMPARE(textAfter("sccp", input), lines(R"(
  loop {
    b1:  ; loop header
      i: uint = phi b0: 0, b5: next
      sum: uint = phi b0: data.m0[0], b5: more
      go: bool = ult i, 2
    if go {
      b2:  ; then
    } else {
      b3:  ; else
        break
    }
    b4:  ; merge
      more: uint = iadd sum, 0
  } continue {
    b5:  ; continue
      next: uint = iadd i, 1
  }
  b6:  ; loop exit
    store &data.m0[0], sum
    return
})"));
    }

    void aDivisionByZeroStays() {
        const std::string input = R"(
%none = OpISub %uint %u3 %u3
%r = OpUDiv %uint %u6 %none
OpStore %out %r
OpReturn)";
        QCOMPARE(textAfter("sccp", input), lines(R"(
    r: uint = udiv 6, 0
    store &data.m0[0], r
    return
})"));
    }
};

PHISCOPE_TEST_SUITE(SccpTextTest)

class LicmTextTest : public QObject {
    Q_OBJECT
private slots:
    void invariantsMoveAndARiskyDivisionStays() {
        const std::string input = countedLoop({.body = R"(
%product = OpIMul %uint %x %y
%third = OpUDiv %uint %product %u3
%ratio = OpUDiv %uint %third %y
%more = OpIAdd %uint %sum %ratio)",
                                               .bound = "%y"});
        QCOMPARE(textAfter("licm", input), lines(R"(
    product: uint = imul data.m0[0], data.m0[1]
    third: uint = udiv product, 3
  loop {
    b1:  ; loop header
      i: uint = phi b0: 0, b5: next
      sum: uint = phi b0: data.m0[0], b5: more
      go: bool = ult i, data.m0[1]
    if go {
      b2:  ; then
    } else {
      b3:  ; else
        break
    }
    b4:  ; merge
      ratio: uint = udiv third, data.m0[1]
      more: uint = iadd sum, ratio
  } continue {
    b5:  ; continue
      next: uint = iadd i, 1
  }
  b6:  ; loop exit
    store &data.m0[0], sum
    return
})"));
    }

    void whatIsSureToRunMoves() {
        const std::string input = countedLoop({.body = R"(
%word = OpLoad %uint %in
%ratio = OpUDiv %uint %x %word
%more = OpIAdd %uint %sum %ratio)"});
        QCOMPARE(textAfter("licm", input), lines(R"(
    data.m0[1]#2: uint = load &data.m0[1]
    ratio: uint = udiv data.m0[0], data.m0[1]#2
  loop {
    b1:  ; loop header
      i: uint = phi b0: 0, b5: next
      sum: uint = phi b0: data.m0[0], b5: more
      go: bool = ult i, 2
    if go {
      b2:  ; then
    } else {
      b3:  ; else
        break
    }
    b4:  ; merge
      more: uint = iadd sum, ratio
  } continue {
    b5:  ; continue
      next: uint = iadd i, 1
  }
  b6:  ; loop exit
    store &data.m0[0], sum
    return
})"));
    }

    void aLoadStaysWithAStoreThatMayAlias() {
        const std::string input = countedLoop({.body = R"(
%word = OpLoad %uint %in
%more = OpIAdd %uint %sum %word
%at = OpAccessChain %toWord %data %u0 %i
OpStore %at %more)"});
        QCOMPARE(textAfter("licm", input), lines(R"(
  loop {
    b1:  ; loop header
      i: uint = phi b0: 0, b5: next
      sum: uint = phi b0: data.m0[0], b5: more
      go: bool = ult i, 2
    if go {
      b2:  ; then
    } else {
      b3:  ; else
        break
    }
    b4:  ; merge
      data.m0[1]#2: uint = load &data.m0[1]
      more: uint = iadd sum, data.m0[1]#2
      &data.m0[i]: &uint = access &data, 0, i
      store &data.m0[i], more
  } continue {
    b5:  ; continue
      next: uint = iadd i, 1
  }
  b6:  ; loop exit
    store &data.m0[0], sum
    return
})"));
    }
};

PHISCOPE_TEST_SUITE(LicmTextTest)

class UnrollTextTest : public QObject {
    Q_OBJECT
private slots:
    void aCopyForEachTrip() {
        const std::string input = countedLoop({.body = R"(
%scaled = OpIMul %uint %sum %y
%more = OpIAdd %uint %scaled %i)"});
        QCOMPARE(textAfter("unroll", input), lines(R"(
  b7:  ; trip 1
    scaled#2: uint = imul data.m0[0], data.m0[1]
    more#2: uint = iadd scaled#2, 0
  b8:  ; trip 2
    scaled#3: uint = imul more#2, data.m0[1]
    more#3: uint = iadd scaled#3, 1
  b9:  ; the last test
  b6:
    store &data.m0[0], more#3
    return
})"));
    }

    void noTripAtAll() {
        const std::string input = countedLoop({.body = "%more = OpIAdd %uint %sum %y", .first = "%u5"});
        QCOMPARE(textAfter("unroll", input), lines(R"(
  b7:  ; the last test
  b6:
    store &data.m0[0], data.m0[0]
    return
})"));
    }

    void aBreakLeavesAOneTripLoop() {
        const std::string input = countedLoop({.body = R"(
%more = OpIAdd %uint %sum %y
%big = OpUGreaterThan %bool %more %u9
OpBranchConditional %big %end %rest
%rest = OpLabel)"});
        QCOMPARE(textAfter("unroll", input), lines(R"(
  loop {  ; one trip, for an early exit from an unrolled loop
    b10:  ; trip 1
      more#2: uint = iadd data.m0[0], data.m0[1]
      big#2: bool = ugt more#2, 9
    if big#2 {
      b11:  ; then
        break
    } else {
      b12:  ; else
    }
    b13:  ; merge
    b14:  ; trip 2
      more#3: uint = iadd more#2, data.m0[1]
      big#3: bool = ugt more#3, 9
    if big#3 {
      b15:  ; then
        break
    } else {
      b16:  ; else
    }
    b17:  ; merge
    b18:  ; the last test
      break
  } continue {
    b19:  ; never reached
  }
  b9:  ; merge
    sum#2: uint = phi b11: data.m0[0], b15: more#2, b18: more#3
    store &data.m0[0], sum#2
    return
})"));
    }

    void phisThatSwap() {
        const std::string input = R"(
OpBranch %head
%head = OpLabel
%i = OpPhi %uint %u0 %entry %next %head
%a = OpPhi %uint %x %entry %b %head
%b = OpPhi %uint %y %entry %a %head
%next = OpIAdd %uint %i %u1
%go = OpULessThan %bool %next %u2
OpLoopMerge %end %head None
OpBranchConditional %go %head %end
%end = OpLabel
%r = OpISub %uint %a %b
OpStore %out %r
OpReturn)";
        QCOMPARE(textAfter("unroll", input), lines(R"(
  b4:  ; trip 1
  b5:  ; trip 2
  b3:
    r: uint = isub data.m0[1], data.m0[0]
    store &data.m0[0], r
    return
})"));
    }

    void dontUnrollHolds() {
        const std::string input = countedLoop({.body = "%more = OpIAdd %uint %sum %y", .control = "DontUnroll"});
        QCOMPARE(textAfter("unroll", input), lines(R"(
  loop {
    b1:  ; loop header
      i: uint = phi b0: 0, b5: next
      sum: uint = phi b0: data.m0[0], b5: more
      go: bool = ult i, 2
    if go {
      b2:  ; then
    } else {
      b3:  ; else
        break
    }
    b4:  ; merge
      more: uint = iadd sum, data.m0[1]
  } continue {
    b5:  ; continue
      next: uint = iadd i, 1
  }
  b6:  ; loop exit
    store &data.m0[0], sum
    return
})"));
    }
};

PHISCOPE_TEST_SUITE(UnrollTextTest)

class FlattenTextTest : public QObject {
    Q_OBJECT
private slots:
    void aPhiBecomesASelect() {
        const std::string input = diamond("%a = OpIAdd %uint %x %y", "%b = OpUDiv %uint %y %u2");
        QCOMPARE(textAfter("flatten", input), lines(R"(
    a: uint = iadd data.m0[0], data.m0[1]
    b: uint = udiv data.m0[1], 2
    r: uint = select p, a, b
  b3:
    store &data.m0[0], r
    return
})"));
    }

    void aNestGoesWhole() {
        const std::string input = R"(
OpSelectionMerge %join None
OpBranchConditional %p %outer %join
%outer = OpLabel
%a = OpIAdd %uint %x %y
OpSelectionMerge %within None
OpBranchConditional %q %inner %within
%inner = OpLabel
%b = OpIMul %uint %a %a
OpBranch %within
%within = OpLabel
%c = OpPhi %uint %b %inner %a %outer
OpBranch %join
%join = OpLabel
%r = OpPhi %uint %c %within %u7 %entry
OpStore %out %r
OpReturn)";
        QCOMPARE(textAfter("flatten", input), lines(R"(
    a: uint = iadd data.m0[0], data.m0[1]
    b: uint = imul a, a
    c: uint = select q, b, a
    r: uint = select p, c, 7
  b6:
    store &data.m0[0], r
    return
})"));
    }

    void aGuardedDivisionStays() {
        const std::string input = diamond("%a = OpUDiv %uint %y %x", "%b = OpIAdd %uint %x %y");
        QCOMPARE(textAfter("flatten", input), lines(R"(
  if p {
    b1:  ; then
      a: uint = udiv data.m0[1], data.m0[0]
  } else {
    b2:  ; else
      b: uint = iadd data.m0[0], data.m0[1]
  }
  b3:  ; merge
    r: uint = phi b1: a, b2: b
    store &data.m0[0], r
    return
})"));
    }

    void dontFlattenHolds() {
        const std::string input = diamond("%a = OpIAdd %uint %x %y", "%b = OpIMul %uint %x %y", "DontFlatten");
        QCOMPARE(textAfter("flatten", input), lines(R"(
  if p {
    b1:  ; then
      a: uint = iadd data.m0[0], data.m0[1]
  } else {
    b2:  ; else
      b: uint = imul data.m0[0], data.m0[1]
  }
  b3:  ; merge
    r: uint = phi b1: a, b2: b
    store &data.m0[0], r
    return
})"));
    }
};

PHISCOPE_TEST_SUITE(FlattenTextTest)

} // namespace phiscope::passes

#include "pass_text_test.moc"
