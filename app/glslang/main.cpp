#include "core/source/glslang/compile.h"

#include <iostream>
#include <sstream>
#include <unistd.h>

// phiscope-glslang: reads one job from standard input, and writes its result to standard output.

int main(int argc, char** /*argv*/) {
    using namespace phiscope::source;
    if (argc > 1 || isatty(STDIN_FILENO) != 0) {
        std::cerr << "phiscope and phiscope-cli start this program to compile GLSL and HLSL. It has no other use.\n";
        return 2;
    }
    try {
        std::ios::sync_with_stdio(false);
        std::ostringstream request;
        request << std::cin.rdbuf();
        std::cout << encode(compileInProcess(decodeJob(request.view()))) << std::flush;
        return std::cout ? 0 : 1;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
