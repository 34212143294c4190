#include "core/llvm/host/runtime.h"

namespace phiscope::llvm {

std::string_view hostRuntime() {
    return R"(; Some bytes, their count, and how many regions follow in its list, itself included.
%region = type { ptr, i32, i32 }
; A semaphore, and whether it runs. The padding makes it 72 bytes both for opt, which knows no target, and for lli.
%thread = type { [8 x i64], i1, [7 x i8] }

declare i32 @dprintf(i32, ptr, ...)
declare void @_exit(i32) noreturn
declare i64 @write(i32, ptr, i64)
declare ptr @calloc(i64, i64)
declare ptr @memset(ptr, i32, i64)
declare i32 @sem_init(ptr, i32, i32)
declare i32 @sem_post(ptr)
declare i32 @sem_wait(ptr)
declare i32 @pthread_attr_init(ptr)
declare i32 @pthread_attr_setstacksize(ptr, i64)
declare i32 @pthread_create(ptr, ptr, ptr, ptr)
declare i32 @pthread_detach(i64)

@message = constant [16 x i8] c"stopped: %d %u\0A\00"
@group = global [3 x i32] zeroinitializer
@threads = global ptr null
@paused = global [8 x i64] zeroinitializer

define void @stop(i32 %why, i32 %site) noreturn noinline cold {
  call i32 (i32, ptr, ...) @dprintf(i32 2, ptr @message, i32 %why, i32 %site)
  call void @_exit(i32 3)
  unreachable
}

define internal void @require(i1 %holds, i32 %why, i32 %site) {
  br i1 %holds, label %go, label %stop
stop:
  call void @stop(i32 %why, i32 %site)
  unreachable
go:
  ret void
}

define internal ptr @element(ptr %first, i32 %index, i32 %site) {
  %exists = icmp ne ptr %first, null
  call void @require(i1 %exists, i32 1, i32 %site)
  %region = load %region, ptr %first
  %count = extractvalue %region %region, 2
  %inside = icmp ult i32 %index, %count
  call void @require(i1 %inside, i32 1, i32 %site)
  %element = getelementptr %region, ptr %first, i32 %index
  ret ptr %element
}

define internal i32 @size(ptr %base, i32 %site) {
  %checked = call ptr @element(ptr %base, i32 0, i32 %site)
  %region = load %region, ptr %checked
  %size = extractvalue %region %region, 1
  ret i32 %size
}

define internal ptr @place(ptr %base, i32 %offset, i64 %bytes, i32 %site) {
  %size = call i32 @size(ptr %base, i32 %site)
  %limit = zext i32 %size to i64
  %start = zext i32 %offset to i64
  %end = add i64 %start, %bytes
  %inside = icmp ule i64 %end, %limit
  call void @require(i1 %inside, i32 1, i32 %site)
  %data = load ptr, ptr %base
  %place = getelementptr i8, ptr %data, i64 %start
  ret ptr %place
}

define internal void @print(ptr %data, i64 %size) {
start:
  br label %test
test:
  %done = phi i64 [ 0, %start ], [ %more, %write ]
  %left = sub i64 %size, %done
  %any = icmp sgt i64 %left, 0
  br i1 %any, label %write, label %end
write:
  %rest = getelementptr i8, ptr %data, i64 %done
  %written = call i64 @write(i32 1, ptr %rest, i64 %left)
  %more = add i64 %done, %written
  %works = icmp sgt i64 %written, 0
  br i1 %works, label %test, label %end
end:
  ret void
}

define internal ptr @threadOf(i32 %invocation) {
  %threads = load ptr, ptr @threads
  %thread = getelementptr %thread, ptr %threads, i32 %invocation
  ret ptr %thread
}

define internal void @barrier(i32 %invocation) {
  %thread = call ptr @threadOf(i32 %invocation)
  call i32 @sem_post(ptr @paused)
  call i32 @sem_wait(ptr %thread)
  ret void
}

define ptr @runThread(ptr %argument) {
  %invocation = ptrtoint ptr %argument to i32
  %thread = call ptr @threadOf(i32 %invocation)
  call i32 @sem_wait(ptr %thread)
  call void @shader(i32 %invocation)
  %running = getelementptr %thread, ptr %thread, i32 0, i32 1
  store i1 false, ptr %running
  call i32 @sem_post(ptr @paused)
  ret ptr null
}

define internal void @startThread(i32 %invocation) {
  %attributes = alloca [16 x i64]
  %handle = alloca i64
  %thread = call ptr @threadOf(i32 %invocation)
  %running = getelementptr %thread, ptr %thread, i32 0, i32 1
  store i1 true, ptr %running
  call i32 @sem_init(ptr %thread, i32 0, i32 0)
  call i32 @pthread_attr_init(ptr %attributes)
  %stack = load i64, ptr @stack
  call i32 @pthread_attr_setstacksize(ptr %attributes, i64 %stack)
  %argument = inttoptr i32 %invocation to ptr
  %error = call i32 @pthread_create(ptr %handle, ptr %attributes, ptr @runThread, ptr %argument)
  %started = icmp eq i32 %error, 0
  call void @require(i1 %started, i32 4, i32 0)
  %id = load i64, ptr %handle
  call i32 @pthread_detach(i64 %id)
  ret void
}

; Lets each thread run to its next barrier, and says whether any ran.
define internal i1 @round(i32 %count) {
start:
  br label %loop
loop:
  %invocation = phi i32 [ 0, %start ], [ %next, %on ]
  %before = phi i1 [ false, %start ], [ %any, %on ]
  %thread = call ptr @threadOf(i32 %invocation)
  %flag = getelementptr %thread, ptr %thread, i32 0, i32 1
  %running = load i1, ptr %flag
  br i1 %running, label %turn, label %on
turn:
  call i32 @sem_post(ptr %thread)
  call i32 @sem_wait(ptr @paused)
  br label %on
on:
  %any = or i1 %before, %running
  %next = add i32 %invocation, 1
  %more = icmp ult i32 %next, %count
  br i1 %more, label %loop, label %end
end:
  ret i1 %any
}

define internal void @runGroup(i32 %count) {
start:
  call void @clear()
  %meets = load i1, ptr @meets
  br label %loop
loop:
  %invocation = phi i32 [ 0, %start ], [ %next, %on ]
  br i1 %meets, label %spawn, label %call
spawn:
  call void @startThread(i32 %invocation)
  br label %on
call:
  call void @shader(i32 %invocation)
  br label %on
on:
  %next = add i32 %invocation, 1
  %more = icmp ult i32 %next, %count
  br i1 %more, label %loop, label %rounds
rounds:
  %any = call i1 @round(i32 %count)
  br i1 %any, label %rounds, label %end
end:
  ret void
}

; Counts up like an odometer, and says whether the axis went round.
define internal i1 @advance(i1 %moves, i32 %axis) {
  %place = getelementptr i32, ptr @group, i32 %axis
  %limitPlace = getelementptr i32, ptr @groups, i32 %axis
  %now = load i32, ptr %place
  %limit = load i32, ptr %limitPlace
  %step = zext i1 %moves to i32
  %next = add i32 %now, %step
  %wraps = icmp uge i32 %next, %limit
  %kept = select i1 %wraps, i32 0, i32 %next
  store i32 %kept, ptr %place
  ret i1 %wraps
}

define i32 @main() {
start:
  %count = load i32, ptr @invocations
  %wide = zext i32 %count to i64
  %threads = call ptr @calloc(i64 %wide, i64 72)
  store ptr %threads, ptr @threads
  call i32 @sem_init(ptr @paused, i32 0, i32 0)
  br label %loop
loop:
  call void @runGroup(i32 %count)
  %x = call i1 @advance(i1 true, i32 0)
  %y = call i1 @advance(i1 %x, i32 1)
  %z = call i1 @advance(i1 %y, i32 2)
  br i1 %z, label %end, label %loop
end:
  call void @report()
  ; The last thread may still be on its way out of this code, which returning would unload.
  call void @_exit(i32 0)
  unreachable
}

)";
}

} // namespace phiscope::llvm
